//! A device that follows LLVM's description of the mailbox word by word. It shares no code with
//! `rpc-proto`, so a mistake there cannot cancel out.
#![allow(dead_code, reason = "each test file uses a part")]

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::PipeWriter;
use std::os::fd::OwnedFd;

use rpc_host::{Mailbox, Options, Server, Stop};
use rpc_proto::Layout;
use tempfile::TempDir;

pub const LIBC: u32 = 0x6300_0000;
const PORTS: usize = 5;

pub struct Rig {
    memory: *mut u8,
    width: usize,
    pub server: RefCell<Server<'static>>,
    pub stopped: RefCell<Option<Stop>>,
    pub stdin: RefCell<Option<PipeWriter>>,
    pub folder: TempDir,
}

impl Rig {
    pub fn new(width: usize) -> Self {
        Self::with(width, |options| options)
    }

    pub fn with(width: usize, adjust: impl FnOnce(Options) -> Options) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let create = |name| File::create(folder.path().join(name)).unwrap();
        let (reader, writer) = std::io::pipe().unwrap();
        let options =
            Options::new(OwnedFd::from(reader).into(), create("stdout"), create("stderr"));
        // Not zeros: the server must clear it.
        let memory =
            vec![u64::MAX; (24 * PORTS + 64 * PORTS * width) / 8].leak().as_mut_ptr().cast();
        // SAFETY: the memory is leaked, aligned and of LLVM's size.
        let mailbox =
            unsafe { Mailbox::new(memory, Layout::new(PORTS as u32, width as u32).unwrap()) };
        let server = Server::new(Box::leak(Box::new(mailbox)), adjust(options)).into();
        Self { memory, width, server, stopped: None.into(), stdin: Some(writer).into(), folder }
    }

    fn load<T>(&self, offset: usize) -> T {
        // SAFETY: the offsets lie in the buffer, and the server runs only inside `poll`.
        unsafe { self.memory.add(offset).cast::<T>().read() }
    }

    fn store<T>(&self, offset: usize, value: T) {
        // SAFETY: as in `load`.
        unsafe { self.memory.add(offset).cast::<T>().write(value) }
    }

    pub fn poll(&self) {
        if let Err(stop) = self.server.borrow_mut().poll() {
            assert_eq!(self.stopped.replace(Some(stop)), None, "stopped twice");
        }
    }

    /// The message with which the server gives up, if it does so now.
    pub fn failure(&self) -> String {
        self.poll();
        self.stopped.take().expect("the server accepted the request").to_string()
    }

    pub fn output(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub fn path(&self, name: &str) -> Vec<u8> {
        format!("{}\0", self.folder.path().join(name).display()).into()
    }

    pub fn open_port(&self, index: usize, opcode: u32, mask: u64) -> Port<'_> {
        let port = Port { rig: self, index, mask, received: false };
        port.wait();
        self.store(8 * PORTS + 16 * index, mask);
        self.store(8 * PORTS + 16 * index + 8, [opcode, 0xDEAD_BEEF]);
        port
    }

    /// Starts libc request `number` for lane 0.
    pub fn call(&self, number: u32) -> Port<'_> {
        self.open_port(0, LIBC + number, 1)
    }

    pub fn ask(&self, number: u32, words: &[u64]) -> i64 {
        self.call(number).words(words).result()
    }

    pub fn fopen(&self, name: &str, mode: &str) -> u64 {
        let mode = mode.bytes().rfold(0, |word, byte| word << 8 | u64::from(byte));
        self.call(8).blob(&self.path(name)).words(&[mode]).result() as u64
    }
}

pub struct Port<'a> {
    rig: &'a Rig,
    index: usize,
    mask: u64,
    received: bool,
}

impl Port<'_> {
    pub fn is_ours(&self) -> bool {
        self.rig.load::<u32>(4 * self.index) == self.rig.load::<u32>(4 * (PORTS + self.index))
    }

    fn wait(&self) {
        let start = std::time::Instant::now();
        while !self.is_ours() {
            self.rig.poll();
            assert_eq!(*self.rig.stopped.borrow(), None);
            assert!(start.elapsed().as_secs() < 30, "the server does not answer");
        }
    }

    fn flip(&self) {
        let offset = 4 * (PORTS + self.index);
        self.rig.store(offset, self.rig.load::<u32>(offset) ^ 1);
    }

    fn slots(&self) -> Vec<usize> {
        let lanes = (0..self.rig.width).filter(|lane| self.mask >> lane & 1 == 1);
        lanes.map(|lane| 24 * PORTS + 64 * (self.index * self.rig.width + lane)).collect()
    }

    /// `fill` gets each lane's rank and packet.
    pub fn send(&mut self, mut fill: impl FnMut(usize, &mut [u64; 8])) -> &mut Self {
        self.wait();
        for (rank, slot) in self.slots().into_iter().enumerate() {
            let mut packet = self.rig.load(slot);
            fill(rank, &mut packet);
            self.rig.store(slot, packet);
        }
        self.flip();
        self.received = false;
        self
    }

    pub fn receive(&mut self) -> Vec<[u64; 8]> {
        if std::mem::replace(&mut self.received, true) {
            self.flip();
        }
        self.wait();
        self.slots().into_iter().map(|slot| self.rig.load(slot)).collect()
    }

    pub fn words(&mut self, words: &[u64]) -> &mut Self {
        self.send(|_, packet| packet[..words.len()].copy_from_slice(words))
    }

    pub fn result(&mut self) -> i64 {
        self.receive()[0][0] as i64
    }

    pub fn blob(&mut self, bytes: &[u8]) -> &mut Self {
        self.blobs(&[bytes])
    }

    pub fn blobs(&mut self, blobs: &[impl AsRef<[u8]>]) -> &mut Self {
        let frame = |blob: &[u8]| [&blob.len().to_le_bytes(), blob].concat();
        let framed: Vec<Vec<u8>> = blobs.iter().map(|blob| frame(blob.as_ref())).collect();
        for step in 0..framed.iter().map(Vec::len).max().unwrap().div_ceil(64) {
            self.send(|rank, packet| {
                let part = framed[rank].chunks(64).nth(step).unwrap_or_default();
                bytemuck::bytes_of_mut(packet)[..part.len()].copy_from_slice(part);
            });
        }
        self
    }

    pub fn receive_blobs(&mut self) -> Vec<Vec<u8>> {
        let mut lanes: Vec<Vec<u64>> = self.receive().into_iter().map(Vec::from).collect();
        while lanes.iter().any(|words| 8 + words[0] as usize > 8 * words.len()) {
            lanes.iter_mut().zip(self.receive()).for_each(|(words, packet)| words.extend(packet));
        }
        lanes
            .iter()
            .map(|words| bytemuck::cast_slice(&words[1..])[..words[0] as usize].to_vec())
            .collect()
    }
}
