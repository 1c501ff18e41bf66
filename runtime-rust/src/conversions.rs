//! Numbers, strings, lists, options and results.

use std::borrow::Cow;
use std::fmt::Display;
use std::mem::ManuallyDrop;

use super::ffi::{self, NULL, Owned, UNDEFINED, Value, tag};
use super::{Bool, Float, FromPhp, Int, IntoPhp, List, Nullable, Scope, Text, Void, refuse, throw, unwind};

/// What a list can hold. That is all but `u8`, whose slices are strings.
pub trait Element {}

fn expect(holds: bool, position: u32, name: &str) {
    if !holds {
        refuse(
            position,
            true,
            &format!("must {} of type {name}", if position > 0 { "hold values" } else { "be" }),
        );
    }
}

macro_rules! from_php {
    ($kind:ty, $target:ty, |$value:pat_param, $position:pat_param, $scope:pat_param| $body:expr) => {
        impl<'a> FromPhp<'a> for $target {
            type Kind = $kind;
            fn from_php($value: Value, $position: u32, $scope: &'a Scope) -> Self {
                $body
            }
        }
    };
}

macro_rules! into_php {
    ($kind:ty, $source:ty, |$value:pat_param| $body:expr) => {
        impl IntoPhp for $source {
            type Kind = $kind;
            fn into_php(self, _: Value) -> Value {
                let $value = self;
                $body
            }
        }
    };
}

fn integer<T: TryFrom<i64>>(value: Value, position: u32, least: i128, greatest: i128) -> T {
    expect(value.tag() == tag::INT, position, "int");
    let refusal = |_| {
        refuse(position, false, &format!("must be between {least} and {}", greatest.min(i64::MAX.into())))
    };
    T::try_from(value.bits as i64).unwrap_or_else(refusal)
}

macro_rules! integers {
    ($($number:ty)*) => {$(
        from_php!(Int, $number, |value, position, _| integer(value, position, Self::MIN as i128, Self::MAX as i128));
        into_php!(Int, $number, |number| Value::from(number as i64));
    )*};
}
integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

from_php!(Float, f64, |value, position, _| {
    expect([tag::INT, tag::FLOAT].contains(&value.tag()), position, "float");
    if value.tag() == tag::INT { value.bits as i64 as f64 } else { f64::from_bits(value.bits) }
});
from_php!(Float, f32, |value, position, scope| f64::from_php(value, position, scope) as f32);
into_php!(Float, f64, |number| number.into());
into_php!(Float, f32, |number| f64::from(number).into());

from_php!(Bool, bool, |value, position, _| {
    expect([tag::FALSE, tag::TRUE].contains(&value.tag()), position, "bool");
    value.tag() == tag::TRUE
});
into_php!(Bool, bool, |holds| holds.into());

from_php!(Void, (), |_, _, _| {});
into_php!(Void, (), |()| NULL);

from_php!(Text, &'a [u8], |value, position, _| {
    expect(value.tag() == tag::STRING, position, "string");
    // SAFETY: it is a string, which its owner keeps for as long as the scope.
    unsafe {
        let bytes = ffi::php_aot_bytes_of(value);
        std::slice::from_raw_parts(bytes.data, bytes.size)
    }
});
from_php!(Text, &'a str, |value, position, scope| {
    let bytes = <&[u8]>::from_php(value, position, scope);
    std::str::from_utf8(bytes).unwrap_or_else(|_| refuse(position, false, "must be valid UTF-8"))
});
from_php!(Text, Vec<u8>, |value, position, scope| <&[u8]>::from_php(value, position, scope).into());
from_php!(Text, String, |value, position, scope| <&str>::from_php(value, position, scope).into());

fn new_string(text: impl AsRef<[u8]>) -> Value {
    // SAFETY: the bytes are copied.
    unsafe { ffi::php_aot_new_string(text.as_ref().as_ptr(), text.as_ref().len()) }.unless_failed()
}
into_php!(Text, &[u8], |bytes| new_string(bytes));
into_php!(Text, Vec<u8>, |bytes| new_string(bytes));
into_php!(Text, &str, |text| new_string(text));
into_php!(Text, String, |text| new_string(text));
into_php!(Text, Cow<'_, str>, |text| new_string(&*text));

macro_rules! elements {
    ($($element:ty),*) => {$(impl Element for $element {})*};
}
elements!(i8, i16, i32, i64, isize, u16, u32, u64, usize, f32, f64, bool, String, &str, &[u8]);
impl<T> Element for Vec<T> {}
impl<T> Element for Option<T> {}

impl<'a, T: Element + FromPhp<'a>> FromPhp<'a> for Vec<T> {
    type Kind = List;
    fn from_php(list: Value, position: u32, scope: &'a Scope) -> Self {
        expect(list.tag() == tag::ARRAY, position, "array");
        // SAFETY: it is an array.
        let size = usize::try_from(unsafe { ffi::php_aot_list_size(list) });
        let indices = 0..size.unwrap_or_else(|_| refuse(position, false, "must be a list"));
        // SAFETY: the index is in the list.
        indices
            .map(|index| T::from_php(unsafe { ffi::php_aot_element(list, index) }, position, scope))
            .collect()
    }
}

impl<'a, T: Element + for<'any> FromPhp<'any> + 'static> FromPhp<'a> for &'a [T] {
    type Kind = List;
    fn from_php(list: Value, position: u32, scope: &'a Scope) -> Self {
        // SAFETY: it does not outlive the scope.
        unsafe { &*scope.keep(Vec::<T>::from_php(list, position, scope)) }
    }
}

impl<T: Element + IntoPhp> IntoPhp for Vec<T> {
    type Kind = List;
    fn into_php(self, _: Value) -> Value {
        // SAFETY: the list has room for each element.
        unsafe {
            let list = Owned(ffi::php_aot_new_list(self.len()).unless_failed());
            self.into_iter().for_each(|element| ffi::php_aot_push(list.0, element.into_php(UNDEFINED)));
            ManuallyDrop::new(list).0
        }
    }
}

impl<'a, T: FromPhp<'a>> FromPhp<'a> for Option<T> {
    type Kind = Nullable<T::Kind>;
    fn from_php(value: Value, position: u32, scope: &'a Scope) -> Self {
        (value.tag() != tag::NULL).then(|| T::from_php(value, position, scope))
    }
}

impl<T: IntoPhp> IntoPhp for Option<T> {
    type Kind = Nullable<T::Kind>;
    fn into_php(self, constructed: Value) -> Value {
        self.map_or(NULL, |value| value.into_php(constructed))
    }
}

impl<T: IntoPhp, E: Display> IntoPhp for Result<T, E> {
    type Kind = T::Kind;
    fn into_php(self, constructed: Value) -> Value {
        self.map(|value| value.into_php(constructed)).unwrap_or_else(|error| {
            throw(c"RuntimeException", &error.to_string());
            unwind()
        })
    }
}
