//! Crossing between Python and Rust: limits, errors, the GIL and Ctrl-C.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use limitgen::{Cancel, Error, Setting};
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};
use rayon::ThreadPool;

pyo3::import_exception!(limitgen.errors, InputError);
pyo3::import_exception!(limitgen.errors, LimitError);

const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(30);
/// Enough for the deepest nesting that [`Limits`] allows.
const WORKER_STACK: usize = 8 << 20;

thread_local! {
    /// How often this thread was asked whether to stop, and when it last asked Python.
    static POLLS: Cell<(u32, Option<Instant>)> = const { Cell::new((0, None)) };
    /// What a signal handler raised.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Python runs signal handlers only when asked, which takes the GIL, so this asks now and then.
fn interrupted() -> bool {
    let (polls, last) = POLLS.get();
    let due = polls % 16 == 0 && last.is_none_or(|last| last.elapsed() > BETWEEN_SIGNAL_CHECKS);
    POLLS.set((polls.wrapping_add(1), if due { Some(Instant::now()) } else { last }));
    if due && let Err(raised) = Python::attach(|py| py.check_signals()) {
        RAISED.set(Some(raised));
        return true;
    }
    false
}

/// How much one question may cost. An argument that is left out keeps its default.
#[pyclass(frozen, module = "limitgen")]
pub struct Limits(pub limitgen::Limits);

#[pymethods]
impl Limits {
    #[new]
    #[pyo3(signature = (*, steps=None, memory=None, nesting=None, pattern_length=None, line_length=None))]
    fn new(
        steps: Option<u64>,
        memory: Option<u64>,
        nesting: Option<u32>,
        pattern_length: Option<u64>,
        line_length: Option<u64>,
    ) -> PyResult<Self> {
        // Python's threads have stacks of a fixed size, and overflowing one ends the process.
        const DEEPEST: u32 = 1000;
        if nesting > Some(DEEPEST) {
            return Err(InputError::new_err(format!("nesting can be at most {DEEPEST}")));
        }
        let usual = limits(None);
        Ok(Self(limitgen::Limits {
            steps: steps.unwrap_or(usual.steps),
            memory: memory.unwrap_or(usual.memory),
            nesting: nesting.unwrap_or(usual.nesting),
            pattern_length: pattern_length.unwrap_or(usual.pattern_length),
            line_length: line_length.unwrap_or(usual.line_length),
            ..usual
        }))
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let limitgen::Limits { steps, memory, nesting, pattern_length, line_length, .. } = self.0;
        let keywords = [
            ("steps", steps),
            ("memory", memory),
            ("nesting", nesting.into()),
            ("pattern_length", pattern_length),
            ("line_length", line_length),
        ];
        Ok((PyTuple::empty(py), keywords.into_py_dict(py)?))
    }
}

pub fn limits(given: Option<&Limits>) -> limitgen::Limits {
    given.map_or_else(
        || limitgen::Limits { cancel: Some(Cancel::when(interrupted)), ..Default::default() },
        |given| given.0.clone(),
    )
}

/// Python's names for the settings that the library's messages suggest.
pub fn keyword(setting: Setting) -> String {
    match setting {
        Setting::Limit(resource) => format!("Limits({}=...)", resource.field()),
        Setting::Horizon => "horizon=...".into(),
        Setting::Noise(noise) => format!("noise={noise}"),
        Setting::Groups => "groups=[...]".into(),
        Setting::JsonLines => "json.loads".into(),
        Setting::SkipInvalid => "skip_invalid=True".into(),
        Setting::Dialect => "dialect=...".into(),
        Setting::Depth => "depth=N".into(),
        Setting::Include => "include=[...]".into(),
        Setting::Format => "format=...".into(),
        Setting::First => "Family.first(n)".into(),
        Setting::List => "Family.names()".into(),
    }
}

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Cancelled => RAISED.take().unwrap_or_else(|| PyKeyboardInterrupt::new_err(())),
        Error::Caller(own) => match own.downcast_ref::<PyErr>() {
            Some(raised) => Python::attach(|py| raised.clone_ref(py)),
            None => InputError::new_err(own.to_string()),
        },
        error if error.is_limit() => LimitError::new_err(error.describe(keyword)),
        error => InputError::new_err(error.describe(keyword)),
    }
}

/// Calls back into Python. What it raises passes through the library and is raised again.
pub fn call_back<T>(call: impl FnOnce(Python) -> PyResult<T>) -> limitgen::Result<T> {
    Python::attach(call).map_err(|raised| Error::Caller(Arc::new(raised)))
}

/// Works without the GIL.
pub fn released<T: Send>(py: Python, work: impl FnOnce() -> limitgen::Result<T> + Send) -> PyResult<T> {
    py.detach(work).map_err(raise)
}

/// The worker threads of this process. A fork copies the pool but not its threads, so a child starts
/// its own. The lock is taken only with the GIL, which a fork holds too.
fn workers(_: Python) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((owner, workers)) = *pool
        && owner == std::process::id()
    {
        return Ok(workers);
    }
    let started = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK).build();
    let workers = Box::leak(Box::new(started.map_err(|error| PyOSError::new_err(error.to_string()))?));
    Ok(pool.insert((std::process::id(), workers)).1)
}

/// Like [`released`], for work on all cores. Its own thread would be asleep meanwhile, and only that one can
/// see Ctrl-C, so the work goes to another and this one keeps watch.
pub fn watched<T: Send>(
    py: Python,
    limits: &limitgen::Limits,
    work: impl FnOnce(limitgen::Limits) -> limitgen::Result<T> + Send,
) -> PyResult<T> {
    let stop = Arc::new(AtomicBool::new(false));
    let (flag, home) = (stop.clone(), std::thread::current().id());
    let cancel = Cancel::when(move || {
        flag.load(Ordering::Relaxed) || (std::thread::current().id() == home && interrupted())
    });
    let limits = limitgen::Limits { cancel: Some(cancel), ..limits.clone() };
    // A family's function that calls back in is on a worker already, and must not wait for another.
    if rayon::current_thread_index().is_some() {
        return released(py, || work(limits));
    }
    let workers = workers(py)?;
    py.detach(|| {
        workers.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| _ = sender.send(work(limits)));
            loop {
                match receiver.recv_timeout(BETWEEN_SIGNAL_CHECKS) {
                    Ok(result) => return result.map_err(raise),
                    // The scope passes the worker's panic on.
                    Err(mpsc::RecvTimeoutError::Disconnected) => {
                        return Err(PyKeyboardInterrupt::new_err(()));
                    }
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                    }
                }
            }
        })
    })
}

/// A result as dictionaries and lists.
pub fn plain<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, value)?)
}

/// Adds the words for a result under the key `text`.
pub fn with_text(result: Bound<PyAny>, text: String) -> PyResult<Bound<PyAny>> {
    result.set_item("text", text).map(|()| result)
}
