//! A case of a built-in interactive game, with the judge itself as the interactor.

use std::time::Duration;

use super::{Bench, Case, Hearing, Jury};
use crate::error::Result;
use crate::events::Effort;
use crate::problem::games::{Referee, Tail};
use crate::process::{Activity, Child, Clock, Stop, Wake};
use crate::toolchain::Program;
use crate::verdict::{Fault, Reason};

/// After a win, the input stays open at most this long, to see whether the solution waits on it.
const LINGERING_WATCH: Duration = Duration::from_millis(100);
const LINGERING_WARNING: &str = "after winning, the solution waited for more input; \
    this judge closes the input, but on another it may hang, so end at the goal";

pub fn hear(
    jury: &Jury,
    bench: &mut Bench,
    solution: &Program,
    referee: &mut dyn Referee,
    case: &Case,
) -> Result<Hearing> {
    let command = jury.solution_command(bench, solution, &case.extras)?;
    let watch = if bench.watches_for_lingering { LINGERING_WATCH } else { Duration::ZERO };
    let mut child = bench.for_solution(solution.sandbox.as_ref())?.start(
        &command,
        jury.problem.rules.limits(b""),
        referee.sent(),
    )?;
    // The solution takes a while to start, so this costs no time here.
    let best_expected_rolls = referee.best_expected_rolls();
    let mut game = Game {
        child: &mut child,
        referee,
        clock: Clock::start(),
        watch,
        was_reading: false,
        lingered: false,
    };
    let broken_rule = game.play()?;
    let Game { watch, was_reading, lingered, .. } = game;

    let mut hearing =
        Hearing { was_reading, situation: Some(referee.situation()), ..Hearing::of(child.finish()?) };
    bench.watches_for_lingering = !watch.is_zero();
    hearing.findings.broken_rule = broken_rule;
    if !referee.is_won() {
        let message = format!("{}: it ended without a move, before the game was over", referee.situation());
        hearing.findings.wrong_answer = Some(Fault::new(Reason::EarlyExit, message));
    }
    hearing.outcome.effort = Some(Effort { rolls: referee.rolls(), best_expected_rolls });
    hearing.outcome.warning = lingered.then_some(LINGERING_WARNING);
    if !hearing.is_clean() {
        hearing.outcome.evidence.stdin = Some(referee.sent().to_vec());
        hearing.outcome.evidence.transcript = referee.transcript(&hearing.finished.output).into_bytes();
    }
    Ok(hearing)
}

struct Game<'a, 'b> {
    child: &'b mut Child<'a>,
    referee: &'b mut dyn Referee,
    clock: Clock,
    /// What is left of the time to watch for lingering.
    watch: Duration,
    was_reading: bool,
    lingered: bool,
}

impl Game<'_, '_> {
    /// Returns when the solution has ended or broken a rule. Moves left in the pipe at its end are
    /// played too, so that it does not matter which of the two the judge saw first.
    fn play(&mut self) -> Result<Option<Fault>> {
        loop {
            let tail = match (self.child.output_has_ended(), self.child.was_stopped()) {
                (false, _) => Tail::Open,
                (true, false) => Tail::Ended,
                (true, true) => Tail::Cut,
            };
            let was_won = self.referee.is_won();
            if let Err(fault) = self.referee.hear(self.child.output(), tail) {
                return Ok(Some(fault));
            }
            if self.child.has_ended() {
                return Ok(None);
            }
            if self.referee.is_won() && !was_won {
                self.clock.hurry(Duration::from_millis(1));
            }
            if self.child.send(self.referee.sent())? && self.referee.is_won() && self.watch.is_zero() {
                self.child.close_input();
            }
            if let Wake::Quiet(span) = self.clock.wait_for_reply(self.child)? {
                self.on_quiet(span)?;
            }
        }
    }

    fn on_quiet(&mut self, span: Duration) -> Result<()> {
        let activity = self.child.inspect()?;
        let is_reading = matches!(activity, Activity::Stuck | Activity::Reading);
        if self.referee.is_won() && !self.watch.is_zero() {
            self.lingered = is_reading;
            self.watch = if is_reading { Duration::ZERO } else { self.watch.saturating_sub(span) };
        } else if activity == Activity::Stuck {
            self.child.stop(Stop::Deadlock)?;
        } else if activity != Activity::Running {
            self.was_reading = is_reading || (activity == Activity::Unseen && !self.referee.is_won());
            self.child.charge_idle(span)?;
        }
        Ok(())
    }
}
