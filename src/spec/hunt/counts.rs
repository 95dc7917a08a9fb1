//! How many of each thing an input has.

use super::graph::Form;
use super::{Hunt, Size, Theme};
use crate::spec::model::{Expr, GraphKind, ROOT, Rule, ScopeId, Test, VarId};
use crate::spec::solve::Interval;

impl Hunt<'_> {
    pub(super) fn count(&mut self, var: VarId, within: Interval) -> i128 {
        let (shape, draw) = (self.shape, &mut self.numbers.draw);
        let is_sized_apart = |&inner: &ScopeId| {
            shape.scopes[inner].length == Expr::Var(var)
                && shape.scopes[inner].vars.iter().any(|&own| self.recipe.is_size[own])
        };
        let counts_cases =
            shape.scopes[ROOT].vars == [var] && shape.scopes[ROOT].children.iter().any(is_sized_apart);
        let edge_of = |rule: &Rule| {
            matches!(rule.test, Test::Graph(_)) && shape.scopes[rule.scope].length == Expr::Var(var)
        };
        let counts_edges = matches!(self.theme, Theme::Graph(_)) && self.recipe.rules.iter().any(edge_of);
        let counts_vertices = |rule: &Rule| matches!(&rule.test, Test::Graph(graph) if graph.kind != GraphKind::Tree && graph.vertices == Expr::Var(var));
        let things = match self.theme {
            _ if counts_cases && self.has_few_cases => return within.clamp(draw.pick(&[1, 1, 1, 2, 3])),
            Theme::ManyCases if !counts_cases && shape.vars[var].scope != ROOT => draw.pick(&[2, 4, 6]),
            Theme::Graph(Form::Dense) if counts_edges => {
                return within.clamp(self.things.saturating_mul(self.things));
            }
            Theme::Graph(Form::Sparse) if counts_edges => self.things / 3,
            Theme::Graph(Form::Dense)
                if self.size > Size::Medium && self.recipe.rules.iter().any(counts_vertices) =>
            {
                self.things.isqrt().min(450)
            }
            _ if self.size == Size::Greatest && (draw.percent(88) || shape.vars[var].scope != ROOT) => {
                return within.high;
            }
            _ => self.things,
        };
        let most = within.clamp(things.max(within.low + draw.wide(0, things / 2)));
        match draw.between(1, 100) {
            1..=6 if self.size <= Size::Medium => within.low,
            7..=50 => most,
            51..=85 => draw.wide(within.low.midpoint(most), most),
            _ => draw.wide(within.low, most),
        }
    }
}
