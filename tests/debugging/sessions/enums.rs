// Rust's enums, slices, generics and closures.

use std::hint::black_box;

#[derive(Clone, Copy)]
pub enum Shape {
    Empty,
    Circle(f64),
    Box { width: u32, height: i16 },
}

#[derive(Clone, Copy)]
pub enum Level {
    Low = -1,
    High = 5,
}

pub struct Record<T> {
    pub id: u128,
    pub payload: T,
    pub unit: (),
}

pub trait Area {
    fn area(&self) -> f64;
}

impl Area for Shape {
    fn area(&self) -> f64 {
        match *self {
            Shape::Empty => 0.0,
            Shape::Circle(radius) => {
                let square = radius * radius;
                black_box(square) * 3.0 // stop
            }
            Shape::Box { width, height } => width as f64 * height as f64,
        }
    }
}

pub mod limits {
    pub static MOST: [u16; 3] = [1, 2, 3];
}

fn consume<T: Copy>(record: Record<T>, name: &str) -> T {
    let payload = record.payload;
    black_box(name.len());
    black_box(payload) // stop
}

fn last(numbers: &[i32], shape: &dyn Area) {
    let shapes = (Shape::Empty, Shape::Circle(1.5), Shape::Box { width: 2, height: -3 });
    let some: Option<&i32> = numbers.first();
    let none: Option<char> = None;
    let result: Result<u8, Level> = Err(Level::Low);
    let tuple = (1u8, 'é', -2i64, Level::High);
    let tuple = (tuple.2, true);
    black_box((&shapes, some, none, result, tuple, shape, &limits::MOST)); // stop
}

#[no_mangle]
pub extern "C" fn session() {
    let circle = Shape::Circle(2.0);
    let offset = 10;
    let add = |more: i32| {
        black_box(more + offset) // stop
    };
    circle.area();
    consume(Record { id: 1 << 100, payload: 7u8, unit: () }, "seven");
    add(5);
    last(&[4, 5, 6], &circle);
}

// gdb: print some
// gdb: print numbers[1]
// gdb: print enums::limits::MOST
// gdb: ptype enums::Shape
// gdb: ptype result
// gdb: whatis shape
