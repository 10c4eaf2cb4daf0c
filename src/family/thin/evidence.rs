//! What every string of a set gives away about a parameter. This is read off the set as it is written,
//! so it may miss something, but what it finds holds.

use crate::automaton::CharSet;
use crate::expr::{Count, Expr};
use crate::language::Language;

/// Which strings of a set show a parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ShownBy {
    NotAll,
    AllButTheEmpty,
    All,
}

/// Which strings hold the parameter's value as text.
pub(super) fn as_text(set: &Language, parameter: usize) -> ShownBy {
    shown_by(set.expr(), &|part| is_text(part, parameter))
}

/// Which strings are at least as long as the parameter says.
pub(super) fn as_count(set: &Language, parameter: usize) -> ShownBy {
    shown_by(
        set.expr(),
        &|part| matches!(part, Expr::Repeat { body, min, .. } if *min == Count::Parameter(parameter) && is_never_empty(body)),
    )
}

fn is_text(expr: &Expr, wanted: usize) -> bool {
    matches!(expr, Expr::Text { parameter, folding: None } if *parameter == wanted)
}

/// Which matches of `expr` must pass through a part that `shows` the parameter.
fn shown_by(expr: &Expr, shows: &impl Fn(&Expr) -> bool) -> ShownBy {
    let parts = expr.parts().iter().chain(expr.operands().iter().map(Language::expr));
    let found: Vec<ShownBy> = parts.map(|part| shown_by(part, shows)).collect();
    let weakest = found.iter().copied().min().unwrap_or(ShownBy::AllButTheEmpty);
    let strongest = found.iter().copied().max().unwrap_or(ShownBy::NotAll);
    match expr {
        _ if shows(expr) => ShownBy::All,
        Expr::Concat(_) if strongest == ShownBy::All => ShownBy::All,
        Expr::Concat(_) | Expr::Either(_) | Expr::Any(_) | Expr::Rule(_) | Expr::Atomic(_) => weakest,
        Expr::Repeat { min: Count::Fixed(1..), .. } => weakest,
        Expr::Repeat { .. } => weakest.min(ShownBy::AllButTheEmpty),
        Expr::Around { side, .. } if !side.negated && strongest == ShownBy::All => ShownBy::All,
        // An assertion matches nothing but the empty string.
        Expr::Around { .. } | Expr::Look { .. } => ShownBy::AllButTheEmpty,
        Expr::All(_) => strongest,
        _ => ShownBy::NotAll,
    }
}

fn is_never_empty(expr: &Expr) -> bool {
    match expr {
        Expr::Chars(_) => true,
        Expr::Concat(parts) => parts.iter().any(is_never_empty),
        Expr::Either(_) | Expr::Rule(_) | Expr::Atomic(_) | Expr::Repeat { min: Count::Fixed(1..), .. } => {
            expr.parts().iter().all(is_never_empty)
        }
        _ => false,
    }
}

#[derive(Clone, Copy)]
pub(super) enum End {
    First,
    Last,
}

/// Whether every string begins, or ends, with the parameter's value.
pub(super) fn stands_at(expr: &Expr, parameter: usize, end: End) -> bool {
    let inner = |part: &Expr| stands_at(part, parameter, end);
    match expr {
        Expr::Concat(parts) => {
            let mut reading = parts.iter().filter(|part| !part.is_assertion());
            match end {
                End::First => reading.next().is_some_and(inner),
                End::Last => reading.next_back().is_some_and(inner),
            }
        }
        Expr::Rule(_) | Expr::Repeat { min: Count::Fixed(1..), .. } => expr.parts().iter().all(inner),
        Expr::All(operands) => operands.iter().any(|operand| inner(operand.expr())),
        _ => is_text(expr, parameter),
    }
}

/// For a set `B*${w}A*`, in which either star may be missing: the classes B and A. Adding a character of
/// B in front of the value, or one of A behind it, gives a sub-language.
pub(super) fn absorbed(set: &Language) -> [CharSet; 2] {
    let starred = |part: &Expr| match part {
        Expr::Repeat { body, min: Count::Fixed(0), max: None, .. } => body.as_class(),
        _ => None,
    };
    let sides = || {
        let (Expr::Rule(pattern), _) = only_template(set)? else { return None };
        let Expr::Concat(parts) = &pattern.expr else { return None };
        match parts.as_slice() {
            [before, text, after] if is_text(text, 0) => Some([starred(before)?, starred(after)?]),
            [before, text] if is_text(text, 0) => Some([starred(before)?, CharSet::EMPTY]),
            [text, after] if is_text(text, 0) => Some([CharSet::EMPTY, starred(after)?]),
            _ => None,
        }
    };
    sides().unwrap_or([CharSet::EMPTY; 2])
}

/// If the set is an intersection in which one factor has parameters: that factor, and the others.
pub(super) fn only_template(set: &Language) -> Option<(&Expr, Vec<Language>)> {
    let factors = if let Expr::All(_) = set.expr() { set.operands().collect() } else { vec![set] };
    let (templates, others): (Vec<&Language>, _) =
        factors.into_iter().partition(|factor| factor.has_parameters());
    let [template] = templates.as_slice() else { return None };
    Some((template.expr(), others.into_iter().cloned().collect()))
}
