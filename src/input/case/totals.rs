//! Remembers `sum(A)` and the like while a repeat runs, so that not every round goes through `A`.

use std::iter::successors;
use std::sync::Mutex;

use super::Scope;
use super::value::{Undefined, Value};
use crate::input::description::*;

/// Fewer cells than this are gone through as quickly as they are looked up.
const LONG: usize = 64;

/// `None` until a repeat begins. A finished case or a copy may be edited, so it has none either.
#[derive(Default)]
pub struct Totals(Option<Mutex<Vec<Total>>>);

struct Total {
    /// The address of the expression, which the description or its plan holds.
    call: usize,
    /// The outermost repeat whose rounds leave it as it is.
    repeat: BlockId,
    value: Number,
}

impl Clone for Totals {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Totals {
    pub fn begin_repeat(&mut self, repeat: BlockId) {
        if let Ok(known) = self.0.get_or_insert_default().get_mut() {
            known.retain(|total| total.repeat != repeat);
        }
    }
}

impl<'a> Scope<'a> {
    /// What `compute` gives for `expr`, which is a call of `function`.
    pub(super) fn total(
        &self,
        expr: &Expr,
        function: Function,
        compute: impl FnOnce() -> Result<Value<'a>, Undefined>,
    ) -> Result<Value<'a>, Undefined> {
        use Function::*;
        let is_total = matches!(function, Sum | Min | Max | Count | CommonDivisor);
        let totals = self.case.memory.totals.0.as_ref().filter(|_| is_total && self.block != TOP);
        let Some(totals) = totals else { return compute() };
        let (call, syntax) = (std::ptr::from_ref(expr).addr(), self.case.syntax());
        if let Ok(known) = totals.lock()
            && let Some(total) = known.iter().find(|total| total.call == call)
            && syntax.encloses(total.repeat, self.block)
        {
            return Ok(Value::Number(total.value.clone()));
        }
        let value = compute()?;
        let is_long = |part: &Expr| {
            part.is_list()
                && part.as_variable().is_some_and(|var| self.case.columns[var].cells.len() >= LONG)
        };
        let steady = successors(Some(self.block), |&block| Some(syntax.blocks[block].parent))
            .take_while(|&block| block != TOP && !expr.varies_in(syntax, block));
        if let (Value::Number(value), Some(repeat)) = (&value, steady.last())
            && expr.any(&is_long)
            && let Ok(mut known) = totals.lock()
        {
            known.push(Total { call, repeat, value: value.clone() });
        }
        Ok(value)
    }
}
