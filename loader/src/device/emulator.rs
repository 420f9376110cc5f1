//! The emulator as a device.

use std::ffi::c_int;
use std::io::{self, Write};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;

use anyhow::{Context, Result};
use memmap2::MmapMut;
use ptx_assembly::Registers;
use ptx_emulator::amd::{CodeObject, Kernel};
use ptx_emulator::{
    Approximations, Card, Config, Host, HostState, LaunchError, Machine, ModuleId, Schedule,
};
use rpc_host::{Activity, Module, Pace, Server, SharedMemory, Stop};
use rpc_proto::image::StackNeed;

use super::{Device, Halt, stack};
use crate::image::{Image, Kind};
use crate::options::{self, Options};
use crate::shape::Shape;

pub(super) const NAME: &str = "PTX emulator";

pub(super) struct Emulator {
    machine: Machine,
    module: Option<ModuleId>,
    shared: Vec<MmapMut>,
    registers: Option<Arc<Registers>>,
    /// Those of an AMD code object.
    kernels: Vec<Kernel>,
    lanes: u32,
    stack_limit: u64,
    /// Whether the last launch was of the start-up code's `_end`.
    has_left_main: bool,
}

impl Emulator {
    pub(super) fn new(options: &Options) -> Self {
        let schedule = match options.schedule {
            options::Schedule::Converged => Schedule::Converged,
            options::Schedule::Random => Schedule::Random,
            options::Schedule::Lockstep => Schedule::Lockstep,
        };
        let Options { seed, check, profile, .. } = *options;
        let mut machine =
            Machine::new(Config { schedule, seed, check, profile, ..Config::default() });
        options.card.inspect(|&card| machine.set_card(card));
        machine.set_approximations(match options.approx {
            options::Approximations::Nearest => Approximations::Nearest,
            options::Approximations::High => Approximations::High,
            options::Approximations::Low => Approximations::Low,
        });
        Self {
            machine,
            module: None,
            shared: Vec::new(),
            registers: None,
            kernels: Vec::new(),
            lanes: 32,
            stack_limit: 0,
            has_left_main: false,
        }
    }

    fn module(&self) -> Result<ModuleId> {
        self.module.context("no image is loaded")
    }

    fn load_code_object(&mut self, image: &Image, options: &Options) -> Result<()> {
        let object = CodeObject::parse(&image.bytes)?;
        self.module = Some(self.machine.load_code_object(&object)?);
        (self.kernels, self.lanes) = (object.kernels().to_vec(), object.lanes());
        let frame = self.kernels.iter().map(|kernel| kernel.frame_bytes).max().unwrap_or(0);
        self.stack_limit = stack::size_for_amd(self, options, frame)?;
        Ok(())
    }
}

fn for_emulator(Shape { blocks, threads }: Shape) -> ptx_emulator::Shape {
    ptx_emulator::Shape { blocks, threads }
}

/// The server, between the turns of the emulator's warps.
struct Between<'a, 'mailbox> {
    server: &'a mut Server<'mailbox>,
    pace: Pace,
    halt: Option<Halt>,
}

impl Host for Between<'_, '_> {
    fn poll(&mut self) -> HostState {
        if crate::timeout::has_passed() {
            self.halt = Some(Halt::TimedOut);
            return HostState::Stop;
        }
        match self.server.poll() {
            Ok(Activity::Idle) => HostState::Idle,
            Ok(activity) => {
                self.pace.rest(activity);
                HostState::Busy
            }
            Err(stop) => {
                self.halt = Some(Halt::Server(stop));
                HostState::Stop
            }
        }
    }
}

impl Device for Emulator {
    fn name(&self) -> String {
        NAME.to_owned()
    }

    fn load(&mut self, image: &Image, options: &Options) -> Result<()> {
        if let Kind::Amdgpu { .. } = image.kind {
            return self.load_code_object(image, options);
        }
        let module = *self.module.insert(self.machine.load(&image.ptx()?)?);
        let card = options.card.unwrap_or_default();
        let most = Card::most_registers(
            options.shape().threads.into_iter().fold(1, u32::saturating_mul).min(1024),
        );
        let registers = self
            .registers
            .insert(Arc::new(Registers::of(&image.bytes, card.capability, most)))
            .clone();
        self.machine.set_registers(module, registers.most(), move |kernel| registers.count(kernel));

        let frames = image.kernels().filter_map(|kernel| self.machine.resources(module, kernel));
        let frame = frames.map(|resources| resources.frame_bytes).max().unwrap_or(0);
        let room = card.memory_bytes / card.resident_threads();
        self.stack_limit = stack::size(self, options, frame, room)?.max(StackNeed::GRANTED);
        Ok(())
    }

    fn check_shape(&self, _kernel: &str, shape: Shape) -> Result<()> {
        Ok(for_emulator(shape).check()?)
    }

    fn resource_usage(&self, kernel: &str) -> Result<String> {
        let used =
            self.machine.resources(self.module()?, kernel).context("there is no such kernel")?;
        let registers = match &self.registers {
            Some(registers) => registers.count(kernel),
            None => self.kernels.iter().find(|it| it.name == kernel).map(|it| it.registers),
        };
        Ok(super::describe_usage(registers.map(u64::from), used.frame_bytes, used.shared_bytes))
    }

    /// Its memory takes room only where it is used.
    fn free_memory(&self) -> Result<u64> {
        Ok(u64::MAX)
    }

    fn allocate(&mut self, size: u64) -> Result<u64> {
        Ok(self.machine.allocate(size)?)
    }

    fn launch(
        &mut self,
        kernel: &str,
        shape: Shape,
        parameters: &[&[u8]],
        server: &mut Server<'_>,
    ) -> Result<Result<(), Halt>> {
        self.has_left_main = kernel == "_end";
        self.machine.limit_stack(self.module()?, kernel, self.stack_limit);
        let mut host = Between { server, pace: Pace::default(), halt: None };
        let outcome =
            self.machine.launch(self.module()?, kernel, for_emulator(shape), parameters, &mut host);
        let printed = self.machine.take_printed();
        io::stdout().write_all(&printed.stdout).and(io::stdout().flush())?;
        io::stderr().write_all(&printed.stderr)?;
        match outcome {
            Ok(_) => Ok(host.halt.map_or(Ok(()), Err)),
            Err(LaunchError::Fault(fault)) => {
                Ok(Err(Halt::Fault(super::deadlock::describe(*fault))))
            }
            Err(invalid) => Err(invalid.into()),
        }
    }

    fn conclude(&self, ended: Result<c_int, Halt>, options: &Options) -> Result<c_int, Halt> {
        if options.profile {
            crate::say(self.machine.profile());
        }
        // Before a call of `exit`, a compiler drops the pointers that the source still holds.
        if ended.is_ok() || self.has_left_main && matches!(ended, Err(Halt::Server(Stop::Exit(_))))
        {
            self.machine.check_leaks().map_err(|leaks| Halt::Fault(leaks.to_string()))?;
        }
        ended
    }

    fn counts(&self) -> Vec<(&'static str, u64)> {
        let stats = self.machine.stats();
        vec![
            ("instructions", stats.instructions),
            ("atomics", stats.atomics),
            ("host_accesses", stats.host_accesses),
            ("global_accesses", self.machine.global_accesses()),
        ]
    }
}

// SAFETY: its warps have the lanes that the image is built for, and it keeps what it shares.
unsafe impl Module for Emulator {
    fn lanes(&self) -> u32 {
        self.lanes
    }

    fn variable(&self, name: &str) -> Result<Option<Range<u64>>> {
        Ok(self.module.and_then(|module| self.machine.variable(module, name)))
    }

    fn share(&mut self, size: usize) -> Result<SharedMemory> {
        let mut mapping = MmapMut::map_anon(size)?;
        let memory = NonNull::from(&mut mapping[..]);
        self.shared.push(mapping);
        // SAFETY: the mapping lasts as long as the machine, and only the server shares it, which
        // runs on this thread and uses raw pointers.
        unsafe { self.machine.map_host(memory) }?;
        Ok(SharedMemory { host: memory.cast(), device: memory.addr().get() as u64 })
    }

    fn read(&self, address: u64, into: &mut [u8]) -> Result<()> {
        Ok(self.machine.read(address, into)?)
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<()> {
        Ok(self.machine.write(address, bytes)?)
    }
}
