//! Calls a Rust function for a stub. The function's own signature decides how each value is converted.

mod callbacks;
mod conversions;
mod ffi;
mod handles;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString};
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub use ffi::{HandleClass, UNDEFINED, Value};
pub use handles::{Handle, destroy};

/// What a stub can declare.
pub struct Void;
pub struct Int;
pub struct Float;
pub struct Bool;
pub struct Text;
pub struct List;
pub struct Callable;
pub struct Object<T>(PhantomData<T>);
pub struct Nullable<K>(PhantomData<K>);

#[diagnostic::on_unimplemented(message = "the stub passes `{Self}` where the function takes `{K}`")]
pub trait Is<K> {}
impl<K> Is<K> for K {}

#[diagnostic::on_unimplemented(message = "the stub returns `{Self}`, and the function `{K}`")]
pub trait Takes<K> {}
impl<K> Takes<K> for K {}
impl<K> Takes<K> for Nullable<K> {}

#[diagnostic::on_unimplemented(message = "PHP cannot pass a `{Self}`")]
pub trait FromPhp<'a> {
    type Kind;
    /// `position` is that of an argument, from 1, and otherwise 0.
    fn from_php(value: Value, position: u32, scope: &'a Scope) -> Self;
}

#[diagnostic::on_unimplemented(message = "PHP cannot take a `{Self}`")]
pub trait IntoPhp {
    type Kind;
    /// `constructed` is the object to fill, if a constructor has been called.
    fn into_php(self, constructed: Value) -> Value;
}

/// Holds what borrowed arguments point into, until the call has ended.
#[derive(Default)]
pub struct Scope(RefCell<Vec<Box<dyn Any>>>);

impl Scope {
    pub fn argument<'a, K: Is<T::Kind>, T: FromPhp<'a>>(
        &'a self,
        value: impl Into<Value>,
        position: u32,
    ) -> T {
        T::from_php(value.into(), position, self)
    }

    /// The pointer is good as long as the scope is.
    fn keep<T: 'static>(&self, value: T) -> *mut T {
        let mut kept = self.0.borrow_mut();
        kept.push(Box::new(value));
        kept.last_mut().and_then(|last| last.downcast_mut::<T>()).expect("it has just been added")
    }
}

pub fn result<K: Takes<T::Kind>, T: IntoPhp>(value: T, constructed: Value) -> Value {
    value.into_php(constructed)
}

/// Leaves Rust when PHP has an exception or a fatal error.
struct Unwinding;

fn unwind() -> ! {
    panic::resume_unwind(Box::new(Unwinding))
}

fn throw(class: &CStr, message: &str) {
    // SAFETY: both texts outlive the call.
    unsafe { ffi::php_aot_throw(class.as_ptr(), message.as_ptr(), message.len()) }
}

fn refuse(position: u32, is_of_type: bool, requirement: &str) -> ! {
    let requirement = CString::new(requirement).unwrap_or_default();
    // SAFETY: the text outlives the call.
    unsafe { ffi::php_aot_refuse(position, is_of_type, requirement.as_ptr()) };
    unwind()
}

thread_local! {
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// A panic becomes an exception, and prints nothing.
pub fn adapt(call: impl FnOnce(&Scope) -> Value) -> Value {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_IN_CALL.get() {
                usual(panic);
            }
        }));
    });
    let outer = IS_IN_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| call(&Scope::default())));
    IS_IN_CALL.set(outer);
    outcome.unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        if !panic.is::<Unwinding>() {
            throw(c"RuntimeException", message.unwrap_or("Rust code panicked"));
        }
        UNDEFINED
    })
}
