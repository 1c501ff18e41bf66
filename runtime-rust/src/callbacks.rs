//! PHP's callables as `dyn Fn`.

use super::ffi::{self, Owned, UNDEFINED, Value};
use super::{Callable, FromPhp, IntoPhp, Scope};

/// Rust may keep it past the call, or past PHP's end.
struct Kept {
    callable: Value,
    run: u64,
}

impl Kept {
    fn new(callable: Value) -> Self {
        // SAFETY: it is an argument of the current call.
        unsafe { ffi::php_aot_retain(callable) };
        Self { callable, run: ffi::php_aot_current_run() }
    }

    fn call<R: for<'any> FromPhp<'any>, const N: usize>(&self, arguments: impl FnOnce() -> [Owned; N]) -> R {
        assert!(self.run == ffi::php_aot_current_run(), "a PHP callback was called after PHP had stopped");
        // SAFETY: PHP is running on this thread, and the arguments outlive the call.
        let result = Owned(
            unsafe { ffi::php_aot_call(self.callable, arguments().as_mut_ptr(), N as u32) }.unless_failed(),
        );
        R::from_php(result.0, 0, &Scope::default())
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        if self.run == ffi::php_aot_current_run() {
            drop(Owned(self.callable));
        }
    }
}

macro_rules! callbacks {
    ($($argument:ident: $Type:ident),*) => {
        impl<'a, $($Type: IntoPhp,)* R: for<'any> FromPhp<'any>> FromPhp<'a> for Box<dyn Fn($($Type),*) -> R> {
            type Kind = Callable;
            fn from_php(callable: Value, _: u32, _: &'a Scope) -> Self {
                let kept = Kept::new(callable);
                Box::new(move |$($argument),*| kept.call(|| [$(Owned($argument.into_php(UNDEFINED))),*]))
            }
        }

        impl<'a, $($Type: IntoPhp + 'static,)* R: for<'any> FromPhp<'any> + 'static> FromPhp<'a> for &'a (dyn Fn($($Type),*) -> R + 'a) {
            type Kind = Callable;
            fn from_php(callable: Value, position: u32, scope: &'a Scope) -> Self {
                // SAFETY: it does not outlive the scope.
                unsafe { &**scope.keep(Box::<dyn Fn($($Type),*) -> R>::from_php(callable, position, scope)) }
            }
        }
    };
}
callbacks!();
callbacks!(a: A);
callbacks!(a: A, b: B);
callbacks!(a: A, b: B, c: C);
callbacks!(a: A, b: B, c: C, d: D);
