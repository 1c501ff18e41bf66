//! Rust values that PHP objects own. PHP can alias an object, so each value is in a `RefCell`.

use std::cell::RefCell;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::conversions::Element;
use super::ffi::{self, HandleClass, Value};
use super::{FromPhp, IntoPhp, Object, Scope, throw, unwind};

pub trait Handle: Sized + 'static {
    fn class() -> &'static HandleClass;
}

#[macro_export]
macro_rules! handle_class {
    ($native:ty, $name:literal) => {
        impl Handle for $native {
            fn class() -> &'static HandleClass {
                static CLASS: HandleClass = HandleClass { name: $name.as_ptr(), destroy: destroy::<$native> };
                &CLASS
            }
        }
    };
}

/// # Safety
/// The pointer is one that `into_php` has made for this type, and is not used again.
pub unsafe extern "C" fn destroy<T>(pointer: *mut c_void) {
    // SAFETY: the caller's promise. A panic has been printed, and has nowhere to go.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(unsafe { Box::from_raw(pointer.cast::<RefCell<T>>()) })));
}

impl<T: Handle> Element for T {}

impl<T: Handle> IntoPhp for T {
    type Kind = Object<T>;
    fn into_php(self, constructed: Value) -> Value {
        let pointer = Box::into_raw(Box::new(RefCell::new(self)));
        // SAFETY: the class's `destroy` takes such a pointer.
        unsafe { ffi::php_aot_new_handle(T::class(), pointer.cast(), constructed) }.unless_failed()
    }
}

/// It lasts only as long as the call's arguments.
fn cell_in<T: Handle>(object: Value, position: u32) -> &'static RefCell<T> {
    // SAFETY: the runtime gives the pointer only if the object has been made for this class.
    unsafe { ffi::php_aot_pointer_in(object, T::class(), position).cast::<RefCell<T>>().as_ref() }
        .unwrap_or_else(|| unwind())
}

fn in_use() -> ! {
    throw(c"Error", "The object is in use, so Rust cannot borrow it");
    unwind()
}

impl<'a, T: Handle> FromPhp<'a> for &'a T {
    type Kind = Object<T>;
    fn from_php(object: Value, position: u32, scope: &'a Scope) -> Self {
        let borrowed = cell_in::<T>(object, position).try_borrow().unwrap_or_else(|_| in_use());
        // SAFETY: it does not outlive the scope.
        unsafe { &*scope.keep(borrowed) }
    }
}

impl<'a, T: Handle> FromPhp<'a> for &'a mut T {
    type Kind = Object<T>;
    fn from_php(object: Value, position: u32, scope: &'a Scope) -> Self {
        let borrowed = cell_in::<T>(object, position).try_borrow_mut().unwrap_or_else(|_| in_use());
        // SAFETY: it does not outlive the scope.
        unsafe { &mut *scope.keep(borrowed) }
    }
}
