// Panics that run destructors, are caught, go on, end threads and poison a lock.

use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

static DROPPED: AtomicU64 = AtomicU64::new(0);

struct Counted(u64);

impl Drop for Counted {
    fn drop(&mut self) {
        let weight = if thread::panicking() { 1000 } else { 1 };
        DROPPED.fetch_add(self.0 * weight, Ordering::Relaxed);
    }
}

#[inline(never)]
fn descend(depth: u64, seed: u64, trail: &mut Vec<String>) -> u64 {
    let _guard = Counted(depth);
    let numbers: Vec<Box<u64>> = (0..depth).map(|n| Box::new(n * seed)).collect();
    trail.push(format!("level {depth}"));
    if depth > 1 {
        return descend(depth - 1, seed, trail) + *numbers[1];
    }
    match seed % 5 {
        0 => panic!("seed {seed} is unlucky"),
        1 => *numbers[black_box(3)],
        2 => panic::panic_any(seed),
        3 => seed / black_box(seed % 2),
        _ => seed,
    }
}

fn attempt(seed: u64) -> u64 {
    let mut trail = Vec::new();
    let scale = black_box(seed as f64 * 1.5);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| descend(2 + seed % 4, seed, &mut trail)));
    let value = outcome.unwrap_or_else(|payload| match payload.downcast::<u64>() {
        Ok(number) if *number % 3 == 0 => panic::resume_unwind(number),
        Ok(number) => *number * 7,
        Err(other) => other.downcast_ref::<String>().map_or(1, |text| text.len() as u64),
    });
    value + trail.len() as u64 + scale as u64
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    let total = Arc::new(Mutex::new(0));
    let workers: Vec<_> = (0..6)
        .map(|number| {
            let total = Arc::clone(&total);
            thread::spawn(move || {
                let _guard = Counted(100);
                for seed in number * 10..number * 10 + 10 {
                    let value = attempt(seed);
                    *total.lock().unwrap() += value;
                }
            })
        })
        .collect();
    for worker in workers {
        println!("{:?}", worker.join().map_err(|payload| payload.downcast::<u64>().ok()));
    }
    let holder = Arc::clone(&total);
    let ended = thread::spawn(move || {
        let _held = holder.lock();
        panic!("while it holds the lock");
    });
    assert!(ended.join().is_err() && total.is_poisoned());
    println!("total {}", total.lock().unwrap_err().into_inner());
    println!("dropped {}\ndone", DROPPED.load(Ordering::Relaxed));
}
