//! From a draft and the flags to a problem. A setting that would have no effect is refused here.

use super::{
    Draft, Grader, Inputs, Io, Mode, Oracle, Origin, Overrides, OwnRules, Problem, Protocol, Stated, Supply,
    Tool,
};
use crate::error::{Result, refuse};
use crate::process::{Stream, Streams};
use crate::toolchain::ProgramSpec;

/// The user's settings that are still in force, each with where it was written.
#[derive(Default)]
struct Chosen {
    generator: Option<ProgramSpec>,
    reference: Option<(ProgramSpec, Stated)>,
    checker: Option<Stated>,
    tolerance: Option<(f64, Stated)>,
    io: Option<(Io, Stated)>,
    input_file: Option<Stated>,
    output_file: Option<Stated>,
}

impl Draft {
    pub fn resolve(mut self, flags: Overrides) -> Result<Problem> {
        self.layers.push(flags);
        let limits = self.final_limits();
        self.hand_protocols_down()?;
        self.read_spec()?;
        let mut chosen = Chosen::default();
        for layer in std::mem::take(&mut self.layers) {
            self.lay(layer, &mut chosen);
        }
        self.check_grading(&chosen)?;
        self.check_streams(&chosen)?;
        let mut warnings = Vec::new();
        if let Some((tolerance, stated)) = chosen.tolerance {
            warnings.extend((tolerance >= 1.0).then(|| {
                let (setting, meant) = (stated.spell("tolerance"), 0.1f64.min(1.0 / tolerance));
                format!("{setting} is {tolerance:e}, a relative error within which 0 passes for any number; did you mean {meant:e}?")
            }));
            let of_tests = self.tests.iter_mut().filter_map(|test| test.extras.comparison.as_mut());
            for comparison in of_tests.chain([&mut self.comparison]) {
                *comparison = comparison.with_tolerance(tolerance);
            }
        }
        let grader = match self.checkers.is_empty() {
            true => Grader::Tokens(self.comparison),
            false => Grader::Checkers(self.checkers),
        };
        let mode = match (self.interactor, self.rules) {
            (Some(interactor), _) => {
                Mode::Interactive { grader: leaves_a_file(&interactor).then_some(grader), interactor }
            }
            (None, OwnRules::Referee { controls }) => Mode::Refereed { controls },
            (None, _) => Mode::Batch { streams: self.streams, grader },
        };
        let oracle = match (chosen.reference, self.rules) {
            (Some((reference, _)), _) => Oracle::Reference(reference),
            (None, OwnRules::Answers) => Oracle::Rules,
            (None, _) => Oracle::Files,
        };
        Ok(Problem {
            name: self.name,
            origin: self.origin,
            tests: self.tests,
            test_folder: self.test_folder,
            limits,
            mode,
            supply: Supply {
                inputs: Inputs::new(chosen.generator, self.format),
                validators: self.validators,
                oracle,
            },
            conventions: self.conventions,
            extras: self.extras,
            solutions: self.solutions,
            skips: self.skips,
            warnings,
        })
    }

    /// The last spec is the one in force, and its inputs replace those of a generator beneath it.
    fn read_spec(&mut self) -> Result<()> {
        let narrowing: Vec<String> = self.layers.iter().flat_map(|layer| layer.narrowing.clone()).collect();
        let Some((top, spec)) = self
            .layers
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, layer)| Some((index, layer.spec.clone()?)))
        else {
            return self.refuse_idle(
                vec![("where", narrowing.first().map(|_| Stated::AsFlag))],
                "it narrows a spec, and there is none",
            );
        };
        if self.format.is_some() {
            return self.refuse_idle(
                vec![("spec", Some(self.layers[top].stated))],
                "the judge knows its inputs already",
            );
        }
        self.layers[..top].iter_mut().for_each(|layer| layer.generator = None);
        if self.layers.iter().any(|layer| layer.generator.is_some()) {
            self.refuse_idle(
                vec![("where", narrowing.first().map(|_| Stated::AsFlag))],
                "its inputs come from a generator",
            )?;
        }
        self.format = Some(spec.format(&narrowing)?);
        Ok(())
    }

    /// A protocol is that of the programs named with it. Named alone, it is that of the user's
    /// programs beneath it.
    fn hand_protocols_down(&mut self) -> Result<()> {
        let mut alone = None;
        for layer in self.layers.iter_mut().rev() {
            let stated = alone.or(layer.protocol.map(|protocol| (protocol, layer.stated)));
            if layer.validator.is_some() || layer.checker.is_some() || layer.interactor.is_some() {
                layer.protocol = stated.map(|(protocol, _)| protocol);
                return Ok(());
            }
            alone = stated;
        }
        let Some((protocol, stated)) = alone.filter(|(protocol, _)| *protocol != self.protocol) else {
            return Ok(());
        };
        if matches!(self.origin, Origin::Package(_)) {
            refuse!(
                "{} has no effect on {}: a package's own programs speak its format's protocol; \
                 remove it, or name a checker, interactor or validator with it",
                stated.spell("protocol"),
                self.name
            );
        }
        let tools = self.validators.iter_mut().chain(&mut self.checkers).chain(&mut self.interactor);
        tools.for_each(|tool| tool.protocol = protocol);
        Ok(())
    }

    /// A layer's way of grading replaces any other beneath it.
    fn lay(&mut self, layer: Overrides, chosen: &mut Chosen) {
        self.protocol = layer.protocol.unwrap_or(self.protocol);
        let tool = |program| Tool { program, protocol: self.protocol };
        if let Some(validator) = layer.validator {
            self.validators = vec![tool(validator)];
            self.conventions.trusted_data = false;
        }
        if let Some(interactor) = layer.interactor.map(tool) {
            if !leaves_a_file(&interactor) {
                (self.checkers, chosen.checker, chosen.tolerance) = (Vec::new(), None, None);
            }
            self.interactor = Some(interactor);
        }
        if let Some(checker) = layer.checker {
            (self.checkers, chosen.checker, chosen.tolerance) =
                (vec![tool(checker)], Some(layer.stated), None);
        }
        for (stream, name, stated) in [
            (&mut self.streams.input, layer.input_file, &mut chosen.input_file),
            (&mut self.streams.output, layer.output_file, &mut chosen.output_file),
        ] {
            match (name, layer.io.filter(|_| stream.name().is_none())) {
                (Some(name), _) => (*stream, *stated) = (Stream::Named(name.0), Some(layer.stated)),
                (None, Some(Io::Pipe)) => *stream = Stream::Pipe,
                (None, Some(Io::File)) => *stream = Stream::File,
                (None, None) => {}
            }
        }
        chosen.io = layer.io.map(|io| (io, layer.stated)).or(chosen.io);
        chosen.generator = layer.generator.or(chosen.generator.take());
        chosen.reference = layer.reference.map(|program| (program, layer.stated)).or(chosen.reference.take());
        chosen.tolerance = layer.tolerance.map(|tolerance| (tolerance, layer.stated)).or(chosen.tolerance);
    }

    fn check_grading(&self, chosen: &Chosen) -> Result<()> {
        let checker = ("checker", chosen.checker);
        let tolerance = ("tolerance", chosen.tolerance.map(|(_, stated)| stated));
        let reference = ("reference", chosen.reference.as_ref().map(|(_, stated)| *stated));
        let (idle, why) = match (&self.interactor, self.rules, self.checkers.first()) {
            (None, OwnRules::Referee { .. }, _) => (
                vec![checker, tolerance, reference],
                "the judge referees each move, and compares no output".into(),
            ),
            (Some(interactor), ..) if !leaves_a_file(interactor) => (
                vec![checker, tolerance],
                format!(
                    "the interactor {} gives the whole verdict under its protocol",
                    interactor.program.label
                ),
            ),
            (.., Some(checker)) => {
                (vec![tolerance], format!("the checker {} says what is close enough", checker.program.label))
            }
            _ => return Ok(()),
        };
        self.refuse_idle(idle, &why)
    }

    fn check_streams(&self, chosen: &Chosen) -> Result<()> {
        let io_unless =
            |true_anyway| ("io", chosen.io.filter(|(io, _)| *io != true_anyway).map(|(_, stated)| stated));
        if self.is_interactive() {
            let idle = vec![
                io_unless(Io::Pipe),
                ("input-file", chosen.input_file),
                ("output-file", chosen.output_file),
            ];
            return self.refuse_idle(idle, "a dialogue goes through pipes");
        }
        match &self.streams {
            Streams { input: Stream::Named(input), output: Stream::Named(output) } if input == output => {
                refuse!(
                    "the input and output files of {} are both named {input}; they must differ",
                    self.name
                )
            }
            Streams { input: Stream::Named(_), output: Stream::Named(_) } => {
                self.refuse_idle(vec![io_unless(Io::File)], "its input and output are both named files")
            }
            _ => Ok(()),
        }
    }

    fn refuse_idle(&self, settings: Vec<(&str, Option<Stated>)>, why: &str) -> Result<()> {
        match settings.into_iter().find_map(|(setting, stated)| Some(stated?.spell(setting))) {
            Some(setting) => refuse!("{setting} has no effect on {}: {why}; remove it", self.name),
            None => Ok(()),
        }
    }
}

/// Whether it can leave a file for a grader.
fn leaves_a_file(interactor: &Tool<ProgramSpec>) -> bool {
    interactor.protocol == Protocol::Testlib
}
