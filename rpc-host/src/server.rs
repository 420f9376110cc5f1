//! The loop over the ports.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use crate::arena::Arena;
use crate::streams::Streams;
use crate::time_zone::Zones;
use crate::{Mailbox, Options, Stop, handlers};

/// What a poll found, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// Nothing will happen until the device acts.
    Idle,
    /// A request is waiting for input or for a child process.
    Waiting,
    /// A request made progress.
    Served,
}

/// What all requests share.
pub(crate) struct Shared {
    pub(crate) streams: RefCell<Streams>,
    pub(crate) arena: RefCell<Arena>,
    pub(crate) zones: RefCell<Zones>,
    pub(crate) host_calls: bool,
    pub(crate) owns_process: bool,
    activity: Cell<Activity>,
    round_trips: Cell<u64>,
}

impl Shared {
    /// Notes that the device has handed a port over.
    pub(crate) fn count_round_trip(&self) {
        self.round_trips.set(self.round_trips.get() + 1);
        self.activity.set(Activity::Served);
    }

    /// Lets every other port take a step.
    pub(crate) async fn next_poll(&self) {
        self.activity.set(Activity::Served);
        let mut outcomes = [Poll::Pending, Poll::Ready(())].into_iter();
        self.wait_for(|| outcomes.next().unwrap_or(Poll::Ready(()))).await;
    }

    /// Repeats `attempt`, once a poll, until something outside this process lets it finish.
    pub(crate) async fn wait_for<T>(&self, mut attempt: impl FnMut() -> Poll<T>) -> T {
        std::future::poll_fn(|_| {
            let outcome = attempt();
            let activity = if outcome.is_ready() { Activity::Served } else { Activity::Waiting };
            self.activity.set(self.activity.get().max(activity));
            outcome
        })
        .await
    }
}

type InFlight<'mailbox> = Pin<Box<dyn Future<Output = Result<(), Stop>> + 'mailbox>>;

/// Answers the requests in one mailbox.
pub struct Server<'mailbox> {
    mailbox: &'mailbox Mailbox,
    shared: Rc<Shared>,
    /// By port.
    requests: Vec<Option<InFlight<'mailbox>>>,
}

impl<'mailbox> Server<'mailbox> {
    /// A server with no files open but the standard streams.
    pub fn new(mailbox: &'mailbox Mailbox, options: Options) -> Self {
        let shared = Rc::new(Shared {
            streams: RefCell::new(Streams::new(options.standard_streams)),
            arena: RefCell::new(Arena::new(options.device_memory)),
            zones: RefCell::default(),
            host_calls: options.host_calls,
            owns_process: options.owns_process,
            activity: Cell::new(Activity::Idle),
            round_trips: Cell::new(0),
        });
        Self { mailbox, shared, requests: (0..mailbox.layout.ports()).map(|_| None).collect() }
    }

    /// Takes every port one step further. It blocks only while a write or an open does.
    pub fn poll(&mut self) -> Result<Activity, Stop> {
        self.shared.activity.set(Activity::Idle);
        let mut context = Context::from_waker(Waker::noop());
        for (index, slot) in (0..).zip(&mut self.requests) {
            if slot.is_none()
                && let Some(port) = self.mailbox.endpoint.accept(index)
            {
                *slot =
                    Some(Box::pin(handlers::serve(self.shared.clone(), self.mailbox, port, index)));
            }
            if let Some(request) = slot
                && let Poll::Ready(outcome) = request.as_mut().poll(&mut context)
            {
                *slot = None;
                outcome?;
            }
        }
        Ok(self.shared.activity.get())
    }

    /// Serves what a finished kernel left behind: `exit`, for one, does not wait for its answer.
    pub fn drain(&mut self) -> Result<(), Stop> {
        while self.poll()? == Activity::Served {}
        Ok(())
    }

    /// How many times the device has handed a port to this server.
    pub fn round_trips(&self) -> u64 {
        self.shared.round_trips.get()
    }
}
