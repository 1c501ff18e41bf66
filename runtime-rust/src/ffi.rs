//! What `runtime-cpp/include/php-aot/interop/bridge.h` declares, and says more of.

use std::ffi::{c_char, c_void};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Value {
    pub(super) bits: u64,
    kind: u64,
}

pub const UNDEFINED: Value = Value { bits: 0, kind: 0 };
pub const NULL: Value = Value { bits: 0, kind: tag::NULL as u64 };

pub mod tag {
    pub const NULL: u8 = 1;
    pub const FALSE: u8 = 2;
    pub const TRUE: u8 = 3;
    pub const INT: u8 = 4;
    pub const FLOAT: u8 = 5;
    pub const STRING: u8 = 6;
    pub const ARRAY: u8 = 7;
}

impl Value {
    pub(super) fn tag(self) -> u8 {
        self.kind as u8
    }

    pub(super) fn unless_failed(self) -> Self {
        if self.kind == UNDEFINED.kind { super::unwind() } else { self }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self { bits: number as u64, kind: tag::INT.into() }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self { bits: number.to_bits(), kind: tag::FLOAT.into() }
    }
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Self { bits: 0, kind: if holds { tag::TRUE } else { tag::FALSE }.into() }
    }
}

#[repr(transparent)]
pub struct Owned(pub Value);

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: it is released once.
        unsafe { php_aot_release(self.0) }
    }
}

#[repr(C)]
pub struct Bytes {
    pub data: *const u8,
    pub size: usize,
}

#[repr(C)]
pub struct HandleClass {
    /// It ends with a zero.
    pub name: *const u8,
    pub destroy: unsafe extern "C" fn(*mut c_void),
}

// SAFETY: the name is a literal.
unsafe impl Sync for HandleClass {}

unsafe extern "C" {
    pub safe fn php_aot_current_run() -> u64;
    pub fn php_aot_bytes_of(string: Value) -> Bytes;
    pub fn php_aot_list_size(array: Value) -> i64;
    pub fn php_aot_element(list: Value, index: usize) -> Value;
    pub fn php_aot_pointer_in(object: Value, wanted: &'static HandleClass, position: u32) -> *mut c_void;
    pub fn php_aot_new_string(data: *const u8, size: usize) -> Value;
    pub fn php_aot_new_list(capacity: usize) -> Value;
    pub fn php_aot_push(list: Value, element: Value);
    pub fn php_aot_new_handle(
        wanted: &'static HandleClass,
        pointer: *mut c_void,
        constructed: Value,
    ) -> Value;
    pub fn php_aot_retain(value: Value);
    pub fn php_aot_release(value: Value);
    pub fn php_aot_call(callable: Value, arguments: *mut Owned, count: u32) -> Value;
    pub fn php_aot_throw(class_name: *const c_char, message: *const u8, size: usize);
    pub fn php_aot_refuse(position: u32, is_of_type: bool, requirement: *const c_char);
}
