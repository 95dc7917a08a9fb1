//! From a draft and the flags to a problem. A setting that would have no effect is refused here.

use super::{
    Draft, Grader, Inputs, Mode, Oracle, Origin, Overrides, OwnRules, Problem, Protocol, Stated, Supply, Tool,
};
use crate::error::{Result, refuse};
use crate::toolchain::ProgramSpec;

/// The user's settings that are still in force, each with where it was written.
#[derive(Default)]
struct Chosen {
    generator: Option<ProgramSpec>,
    reference: Option<(ProgramSpec, Stated)>,
    checker: Option<Stated>,
    tolerance: Option<(f64, Stated)>,
}

impl Draft {
    pub fn resolve(mut self, flags: Overrides) -> Result<Problem> {
        self.layers.push(flags);
        let limits = self.final_limits();
        self.hand_protocols_down()?;
        let mut chosen = Chosen::default();
        for layer in std::mem::take(&mut self.layers) {
            self.lay(layer, &mut chosen);
        }
        self.check(&chosen)?;
        if let Some((tolerance, _)) = chosen.tolerance {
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
            (None, _) => Mode::Batch(grader),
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
        })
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
        chosen.generator = layer.generator.or(chosen.generator.take());
        chosen.reference = layer.reference.map(|program| (program, layer.stated)).or(chosen.reference.take());
        chosen.tolerance = layer.tolerance.map(|tolerance| (tolerance, layer.stated)).or(chosen.tolerance);
    }

    fn check(&self, chosen: &Chosen) -> Result<()> {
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
        match idle.into_iter().find_map(|(setting, stated)| Some(stated?.spell(setting))) {
            Some(setting) => refuse!("{setting} has no effect on {}: {why}; remove it", self.name),
            None => Ok(()),
        }
    }
}

/// Whether it can leave a file for a grader.
fn leaves_a_file(interactor: &Tool<ProgramSpec>) -> bool {
    interactor.protocol == Protocol::Testlib
}
