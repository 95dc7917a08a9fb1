//! From a draft and the flags to a problem. A setting that would have no effect is refused here.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{
    Comparison, Draft, Extras, Grader, Group, Inputs, Io, Mode, Oracle, Origin, Overrides, OwnRules, Problem,
    Protocol, Source, Stated, StatedGroup, Subject, Supply, Test, Tool,
};
use crate::error::{Result, refuse};
use crate::process::Stream;
use crate::toolchain::ProgramSpec;

/// The user's settings that are still in force, each with where it was written.
#[derive(Default)]
pub(super) struct Chosen {
    generator: Option<ProgramSpec>,
    pub reference: Option<(ProgramSpec, Stated)>,
    pub checker: Option<Stated>,
    pub tolerance: Option<(f64, Stated)>,
    pub ignore_case: Option<Stated>,
    pub io: Option<(Io, Stated)>,
    pub input_file: Option<Stated>,
    pub output_file: Option<Stated>,
    pub passes: Option<Stated>,
    pub reject: Option<Stated>,
    pub score: Option<Stated>,
    pub objective: Option<Stated>,
    grader: Option<PathBuf>,
    groups: Vec<StatedGroup>,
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
        self.settle_groups(&chosen.groups)?;
        self.check_grading(&chosen)?;
        self.check_tools(&chosen)?;
        self.check_streams(&chosen)?;
        let mut warnings = std::mem::take(&mut self.warnings);
        if chosen.ignore_case.is_some() {
            self.comparisons().for_each(|comparison| comparison.ignore_case = true);
        }
        if let Some((tolerance, stated)) = chosen.tolerance {
            warnings.extend((tolerance >= 1.0).then(|| {
                let (setting, meant) = (stated.spell("tolerance"), 0.1f64.min(1.0 / tolerance));
                format!("{setting} is {tolerance:e}, a relative error within which 0 passes for any number; did you mean {meant:e}?")
            }));
            self.comparisons().for_each(|comparison| *comparison = comparison.with_tolerance(tolerance));
        }
        let inputs = self.settle_inputs(chosen.generator)?;
        self.conventions.fresh_folder |= self.passes > 1;
        self.scoring.objective =
            self.scoring.objective.or(self.scoring.pattern.as_ref().map(|_| Default::default()));
        for listed in &mut self.solutions {
            listed.program.grader.clone_from(&chosen.grader);
        }
        let grader = match self.checkers.is_empty() {
            true => Grader::Tokens(self.comparison),
            false => Grader::Checkers(self.checkers),
        };
        let mode = match (self.interactor, self.rules) {
            (Some(interactor), _) if interactor.program.names("solution") => Mode::Hosted { interactor },
            (Some(interactor), _) => {
                Mode::Interactive { grader: leaves_a_file(&interactor).then_some(grader), interactor }
            }
            (None, OwnRules::Referee { controls }) => Mode::Refereed { controls },
            (None, _) => Mode::Batch { streams: self.streams, grader },
        };
        let oracle = match (chosen.reference, self.rules) {
            (Some((reference, _)), _) => {
                let grader = chosen.grader.clone().filter(|_| !reference.stands_alone());
                Oracle::Reference(ProgramSpec { grader, ..reference })
            }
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
            passes: self.passes,
            reject: self.reject,
            scoring: self.scoring,
            grader: chosen.grader,
            supply: Supply { inputs, makers: self.makers, validators: self.validators, oracle },
            conventions: self.conventions,
            extras: self.extras,
            solutions: self.solutions,
            skips: self.skips,
            examination: self.examination,
            included: self.included,
            warnings,
        })
    }

    fn for_each_extras(&mut self, change: impl FnMut(&mut Extras)) {
        let of_probes = self.examination.probes.iter_mut().map(|probe| &mut probe.extras);
        self.tests.iter_mut().map(|test| &mut test.extras).chain(of_probes).for_each(change);
    }

    fn comparisons(&mut self) -> impl Iterator<Item = &mut Comparison> {
        self.tests.iter_mut().filter_map(|test| test.extras.comparison.as_mut()).chain([&mut self.comparison])
    }

    /// Each test takes its group and worth from the first group that it is in.
    fn settle_groups(&mut self, stated: &[StatedGroup]) -> Result<()> {
        if !stated.is_empty() {
            self.scoring.groups = Some(Group::as_stated(stated, &self.tests)?);
        }
        let places: HashMap<_, _> = (self.scoring.groups.iter().flat_map(Group::tests).rev())
            .map(|(group, test, worth)| (test, (group, worth)))
            .collect();
        for test in &mut self.tests {
            if let Some(&(group, worth)) = places.get(test.name.as_str()) {
                (test.group, test.extras.worth) = ((!group.is_empty()).then(|| group.into()), worth);
            }
        }
        Ok(())
    }

    /// A tool that is not given an input runs once, or once a seed.
    fn settle_inputs(&mut self, generator: Option<ProgramSpec>) -> Result<Inputs<ProgramSpec>> {
        let inputs = Inputs::new(generator, self.format.take());
        let Some(tool) =
            self.interactor.as_ref().filter(|tool| tool.is_explicit() && !tool.program.names("input"))
        else {
            return Ok(inputs);
        };
        let has_inputs = !self.tests.is_empty() || inputs.can_generate();
        if has_inputs && tool.program.names("solution") {
            return Ok(inputs);
        }
        if inputs.can_generate() {
            refuse!(
                "the inputs of {} would not reach the interactor {}; write {{input}} where it takes a file",
                self.name,
                tool.program.label
            );
        }
        // A saved failure is its own only test.
        if !self.conventions.derived_answers {
            let source = Source::Given { path: PathBuf::new(), input: [].into(), answer: None };
            (self.tests, self.scoring.groups) = (vec![Test::new("run", source)], None);
        }
        Ok(Inputs::Empty)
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
            self.examination.probes.retain(|probe| !matches!(probe.subject, Subject::Input));
        }
        if let Some(interactor) = layer.interactor.map(tool) {
            if !leaves_a_file(&interactor) {
                (self.checkers, chosen.checker, chosen.tolerance) = (Vec::new(), None, None);
                chosen.ignore_case = None;
            }
            self.interactor = Some(interactor);
        }
        if let Some(checker) = layer.checker {
            (self.checkers, chosen.checker, chosen.tolerance) =
                (vec![tool(checker)], Some(layer.stated), None);
            chosen.ignore_case = None;
            self.for_each_extras(|extras| extras.only_checker = None);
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
        let stated = |is_given: bool, before: Option<Stated>| is_given.then_some(layer.stated).or(before);
        chosen.ignore_case = stated(layer.ignore_case, chosen.ignore_case);
        self.conventions.needs_interactor |= layer.is_interactive;
        chosen.passes = stated(layer.passes.is_some(), chosen.passes);
        chosen.reject = stated(layer.reject.is_some(), chosen.reject);
        chosen.score = stated(layer.score.is_some(), chosen.score);
        chosen.objective = stated(layer.objective.is_some(), chosen.objective);
        self.passes = layer.passes.unwrap_or(self.passes);
        self.reject = layer.reject.or(self.reject.take());
        self.scoring.pattern = layer.score.or(self.scoring.pattern.take());
        self.scoring.objective = layer.objective.or(self.scoring.objective);
        chosen.grader = layer.grader.or(chosen.grader.take());
        chosen.groups.extend(layer.groups);
        chosen.io = layer.io.map(|io| (io, layer.stated)).or(chosen.io);
        chosen.generator = layer.generator.or(chosen.generator.take());
        chosen.reference = layer.reference.map(|program| (program, layer.stated)).or(chosen.reference.take());
        chosen.tolerance = layer.tolerance.map(|tolerance| (tolerance, layer.stated)).or(chosen.tolerance);
    }
}

/// Whether it can leave a file for a grader.
pub(super) fn leaves_a_file(interactor: &Tool<ProgramSpec>) -> bool {
    let program = &interactor.program;
    let is_given_one = if interactor.is_explicit() { program.names("output") } else { true };
    interactor.protocol != Protocol::Kattis && is_given_one && !program.names("solution")
}
