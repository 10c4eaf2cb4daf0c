//! regex-automata's Thompson compiler, on patterns over short codes of bytes.
//!
//! Each distinct class, assertion, counter and automaton is an [`Action`] with a code of its own. So a class
//! is one edge, however many characters it has, where compiling to UTF-8 gives `\w` some three hundred states.

use regex_automata::nfa::thompson::{self, Compiler, NFA, Transition, WhichCaptures};
use regex_automata::util::primitives::StateID;
use regex_syntax::hir::Hir;

use crate::automaton::{Action, Draft, Edge, State};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Budget;

/// A code below this is one byte. Any other is three bytes, the first of which is at least this.
const SHORT_CODES: u32 = 0xC0;
/// A code is the kind of an [`Action`], and then its number in this many bits.
const NUMBER_BITS: u32 = 19;

#[inline]
pub fn encode(action: Action, bytes: &mut impl Extend<u8>) -> Result<()> {
    let (kind, number) = action.kind_and_number();
    match kind << NUMBER_BITS | number {
        _ if number >> NUMBER_BITS != 0 => return Err(too_large()),
        code @ ..SHORT_CODES => bytes.extend([code as u8]),
        code => bytes.extend([(SHORT_CODES + (code >> 16)) as u8, (code >> 8) as u8, code as u8]),
    }
    Ok(())
}

/// The ε-free automaton of a pattern with so many positions. It has no table of labels yet.
pub fn compile(hir: &Hir, positions: usize, budget: &Budget) -> Result<Draft> {
    // A compiler is costly to make, but one that is reused keeps the memory of its largest pattern.
    const MOST_POSITIONS_KEPT: usize = 10_000;
    thread_local! {
        static COMPILER: Compiler = new_compiler();
    }
    let build = |compiler: &Compiler| compiler.build_from_hir(hir).map_err(|_| too_large());
    let nfa = if positions <= MOST_POSITIONS_KEPT { COMPILER.with(build) } else { build(&new_compiler()) }?;
    remove_epsilons(&nfa, budget)
}

fn new_compiler() -> Compiler {
    let mut compiler = Compiler::new();
    compiler.configure(thompson::Config::new().utf8(false).which_captures(WhichCaptures::None));
    compiler
}

/// No setting raises these bounds, so they are not limits.
fn too_large() -> Error {
    Error::new(
        ErrorKind::Unsupported,
        "the pattern has more distinct classes or positions than can be compiled",
    )
}

/// Keeps the start and the states that a code leads to. An edge's label is its [`Action`].
fn remove_epsilons(nfa: &NFA, budget: &Budget) -> Result<Draft> {
    const UNSEEN: State = State::MAX;
    let mut kept = Vec::with_capacity(nfa.states().len());
    kept.push(nfa.start_anchored());
    let mut numbers = vec![UNSEEN; nfa.states().len()];
    numbers[kept[0].as_usize()] = 0;
    let mut last_closure = vec![UNSEEN; nfa.states().len()];
    let (mut draft, mut stack) = (Draft::default(), Vec::<(StateID, u32, u8)>::with_capacity(32));
    while let Some(&from) = kept.get(draft.len()) {
        let (current, mut accepting, mut steps) = (draft.len() as State, false, 0);
        // Each entry is a state, the bytes of a three-byte code read so far, and their number.
        stack.push((from, 0, 0));
        while let Some((id, partial, read)) = stack.pop() {
            steps += 3;
            if read == 0 && std::mem::replace(&mut last_closure[id.as_usize()], current) == current {
                continue;
            }
            let transitions: &[Transition] = match nfa.state(id) {
                thompson::State::ByteRange { trans } => std::slice::from_ref(trans),
                thompson::State::Sparse(sparse) => &sparse.transitions,
                thompson::State::Union { alternates } => {
                    stack.extend(alternates.iter().map(|&next| (next, partial, read)));
                    &[]
                }
                thompson::State::BinaryUnion { alt1, alt2 } => {
                    stack.extend([(*alt1, partial, read), (*alt2, partial, read)]);
                    &[]
                }
                thompson::State::Match { .. } => {
                    accepting = true;
                    &[]
                }
                thompson::State::Fail => &[],
                other => unreachable!("codes and repeats alone cannot compile to {other:?}"),
            };
            for &Transition { start, end, next } in transitions {
                for byte in u32::from(start)..=u32::from(end) {
                    steps += 4;
                    match read {
                        0 if byte >= SHORT_CODES => stack.push((next, byte - SHORT_CODES, 1)),
                        1 => stack.push((next, partial << 8 | byte, 2)),
                        _ => {
                            let (code, target) = (partial << 8 | byte, &mut numbers[next.as_usize()]);
                            if *target == UNSEEN {
                                *target = kept.len() as State;
                                kept.push(next);
                            }
                            let label =
                                Action::of_kind(code >> NUMBER_BITS, code & ((1 << NUMBER_BITS) - 1)).label();
                            draft.add_numbered(Edge { label, target: *target });
                        }
                    }
                }
            }
        }
        draft.end_state(accepting);
        budget.spend(steps)?;
        budget.check_memory(draft.bytes())?;
    }
    Ok(draft)
}
