//! Our links to libFuzzer. They are weak, so that a program without it links too, and so that a
//! target needs no line for them. Stable Rust has weak symbols only in assembly.
#![allow(unsafe_code, reason = "libFuzzer's state is reached through raw symbols")]

use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// Each is null if the program lacks it.
#[repr(C)]
struct Links {
    mutate: Option<unsafe extern "C" fn(*mut u8, usize, usize) -> usize>,
    trace: Option<unsafe extern "C" fn(u64, u64)>,
    tracer: *mut Comparisons,
    counters: [*mut u8; 2],
}

/// How `fuzzer::TPC` begins: the latest comparisons of 4 and of 8 bytes, each at the index of its
/// operands' xor. That is not documented, so [`comparisons`] tries it out first.
#[repr(C)]
#[derive(Default)]
struct Comparisons {
    narrow: [[i32; 2]; 32],
    wide: [[i64; 2]; 32],
}

/// libFuzzer reads these a word at a time.
#[repr(align(64))]
struct Marks([AtomicU8; 1024]);

#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = "__libfuzzer_extra_counters"))]
static MARKS: Marks = Marks([const { AtomicU8::new(0) }; 1024]);

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        std::arch::global_asm!(
            ".weak LLVMFuzzerMutate, __sanitizer_cov_trace_cmp8, _ZN6fuzzer3TPCE",
            ".weak __start___sancov_cntrs, __stop___sancov_cntrs",
            ".weak banrye_links, LLVMFuzzerCustomMutator",
            ".pushsection .data.rel.ro.banrye_links, \"aw\"",
            ".balign 8",
            "banrye_links:",
            ".quad LLVMFuzzerMutate, __sanitizer_cov_trace_cmp8, _ZN6fuzzer3TPCE",
            ".quad __start___sancov_cntrs, __stop___sancov_cntrs",
            ".popsection",
            ".pushsection .text.banrye_mutator, \"ax\"",
            ".balign 4",
            "LLVMFuzzerCustomMutator:",
            #[cfg(target_arch = "x86_64")]
            "jmp {}",
            #[cfg(target_arch = "aarch64")]
            "b {}",
            ".popsection",
            sym custom_mutator,
        );

        unsafe extern "C" {
            safe static banrye_links: Links;
        }

        fn links() -> Option<&'static Links> {
            Some(&banrye_links).filter(|links| links.mutate.is_some())
        }

        /// A target's own `fuzz_mutator!` takes its place.
        unsafe extern "C" fn custom_mutator(data: *mut u8, size: usize, room: usize, seed: u32) -> usize {
            // SAFETY: libFuzzer lends a buffer that holds both the input and the longest result.
            let data = unsafe { std::slice::from_raw_parts_mut(data, size.max(room)) };
            super::mutate_for_latest_problem(data, size, room, seed)
        }
    }
    _ => {
        fn links() -> Option<&'static Links> {
            None
        }
    }
}

/// libFuzzer's own mutation of the first `size` bytes, and their new number.
pub fn mutate(data: &mut [u8], size: usize, room: usize) -> Option<usize> {
    let mutate = links()?.mutate.filter(|_| size.max(room) <= data.len())?;
    // SAFETY: the buffer is as long as both sizes.
    Some(unsafe { mutate(data.as_mut_ptr(), size, room) })
}

/// Counts as coverage, so that the input is kept if no other has set this mark.
pub fn mark(key: u64) {
    MARKS.0[key as usize % MARKS.0.len()].store(1, Relaxed);
}

fn comparisons() -> Option<*mut Comparisons> {
    static IS_AS_EXPECTED: OnceLock<bool> = OnceLock::new();
    const PROBE: [i64; 2] = [0x0123_4567_89ab_cd00, 0x0123_4567_89ab_cd1b];
    let links = links().filter(|links| !links.tracer.is_null())?;
    let (trace, tracer) = (links.trace?, links.tracer);
    // SAFETY: the hook takes any two numbers, and the tracer is far larger than what is read.
    let probe = || unsafe {
        trace(PROBE[0] as u64, PROBE[1] as u64);
        ptr::read_volatile(&raw const (*tracer).wide[0x1b]) == PROBE
    };
    IS_AS_EXPECTED.get_or_init(probe).then_some(tracer)
}

/// What the solvers alone have done on one input.
///
/// Every crate of a target is instrumented, and most edges and comparisons would be ours. So the
/// counters are put aside after each call of a solver, and put back before the next.
pub struct Coverage {
    counters: Vec<u8>,
    /// Unequal numbers that the solvers compared.
    pub comparisons: Vec<[i64; 2]>,
}

impl Coverage {
    pub fn new() -> Self {
        let [start, stop] = links().map_or([ptr::null_mut(); 2], |links| links.counters);
        Self { counters: vec![0; stop.addr() - start.addr()], comparisons: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.counters.fill(0);
        self.comparisons.clear();
    }

    /// Takes back whatever was counted since the last [`pause`](Self::pause).
    pub fn resume(&self) {
        let Some(links) = links().filter(|_| !self.counters.is_empty()) else { return };
        // SAFETY: both are plain numbers of this size, which libFuzzer too changes with no lock.
        unsafe {
            comparisons().inspect(|table| table.write_volatile(Comparisons::default()));
            links.counters[0].copy_from(self.counters.as_ptr(), self.counters.len());
        }
    }

    pub fn pause(&mut self) {
        let Some(links) = links().filter(|_| !self.counters.is_empty()) else { return };
        // SAFETY: as in `resume`.
        let table = unsafe {
            links.counters[0].copy_to(self.counters.as_mut_ptr(), self.counters.len());
            comparisons().map(|table| table.read_volatile())
        };
        let Some(Comparisons { narrow, wide }) = table else { return };
        let pairs = narrow.into_iter().map(|pair| pair.map(i64::from)).chain(wide);
        self.comparisons.extend(pairs.filter(|[left, right]| left != right));
    }
}
