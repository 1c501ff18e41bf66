//! A shortcut's own C++ function, and the calls to it. It gives undefined if it gives up.

use php_aot_ir::{Change, Footprint, Function, Op, Tier, Value, Variable, attempt};
use php_aot_semantic::outline::BodyId;
use php_aot_semantic::{Constant, Type};

use crate::File;
use crate::emitter::Emitter;
use crate::literals::Literals;
use crate::unit::function_name;
use crate::values::{Code, Form};

/// In instructions. Whether to inline a longer one is left to the C++ compiler.
const LONGEST_INLINED: usize = 50;
/// Testing for more than these would cost more than the call.
const MOST_LEAVES: usize = 3;

pub fn of<'a>(file: &File<'a>, body: BodyId) -> Option<&'a Function> {
    file.fast_versions[body].as_ref().filter(|it| it.tier.is_shortcut())
}

/// That, or else the one for its base cases.
fn defined_for<'a>(file: &File<'a>, body: BodyId) -> Option<&'a Function> {
    of(file, body).or_else(|| file.fast_versions[body].as_ref()?.base_cases.as_deref())
}

fn is_recursive(shortcut: &Function) -> bool {
    matches!(shortcut.tier, Tier::Shortcut { is_recursive: true, .. })
}

/// A constructor does not count.
fn calls_others(shortcut: &Function) -> bool {
    shortcut
        .instructions()
        .any(|it| matches!(it.op, Op::TryCall(_)) && !shortcut.is_constructor(it.operands[0]))
}

/// How each parameter is passed. A required one that has to be a number is unboxed, and its callers check it.
fn parameter_forms(shortcut: &Function) -> Vec<Form> {
    let form = |position: usize| {
        let mut instructions = shortcut.blocks[Function::ENTRY].instructions.iter();
        let received = instructions
            .find(|it| it.op == Op::Define(position.into(), Change::Reload))
            .and_then(|it| it.result);
        match received.filter(|_| position < shortcut.required_count).map(|version| shortcut.ty(version)) {
            Some(Type::INT) => Form::Int,
            Some(Type::FLOAT) => Form::Float,
            _ => Form::Boxed,
        }
    };
    (0..shortcut.parameter_count).map(form).collect()
}

/// Whether the parameter's type turns an integer into a float.
fn widens(shortcut: &Function, position: usize) -> bool {
    let is_position =
        |value| matches!(shortcut.constant(value), Some(&Constant::Int(it)) if it == position as i64);
    shortcut.instructions().any(|it| it.calls(&[attempt::WIDEN_ARGUMENT]) && is_position(it.operands[0]))
}

fn name(file: &File, body: BodyId, shortcut: &Function) -> String {
    let notes_keys = shortcut.instructions().any(|it| it.calls(&[attempt::NOTE_SORT_KEY]));
    format!("{}_{}", if notes_keys { "sort_keys" } else { "shortcut" }, function_name(file, body))
}

pub fn signature(file: &File, body: BodyId, shortcut: &Function) -> String {
    let parameters = parameter_forms(shortcut).into_iter().enumerate();
    let parameters: String =
        parameters.map(|(position, form)| format!(", {} argument{position}", form.cpp_type())).collect();
    let is_small_leaf = shortcut.instructions().nth(LONGEST_INLINED).is_none() && !calls_others(shortcut);
    let attribute = if is_small_leaf || (shortcut.wants_inlining && !is_recursive(shortcut)) {
        "[[gnu::always_inline]] "
    } else {
        ""
    };
    format!(
        "{attribute}static inline Value {}(zend_function* function, void* target, uint32_t flags{parameters})",
        name(file, body, shortcut)
    )
}

pub fn emit(file: &File, body: BodyId, shortcut: &Function, literals: &mut Literals) -> String {
    let mut emitter = Emitter::new(file, body, shortcut, literals);
    if is_recursive(shortcut) {
        emitter.statement("if (!has_stack_left()) return undefined;");
    }
    emitter.emit_blocks();
    emitter.cold_label("unwind");
    emitter.statement("result = undefined;");
    emitter.label("leave");
    for variable in shortcut.variables.keys().skip(shortcut.parameter_count) {
        if emitter.slots.contents[variable].may_be(Type::COUNTED) {
            emitter.statement(format!("let_go({});", emitter.slot(variable)));
        }
    }
    emitter.statement("return result;");

    let count = shortcut.parameter_count;
    let mut declarations =
        vec![format!("CallSpace<{count}> own{{nullptr}};"), "Frame* frame = &own.frame;".into()];
    declarations.push(format!("prepare(frame, {{function, target, flags, nullptr}}, {count});"));
    declarations.extend(emitter.slot_declarations());
    for (position, form) in parameter_forms(shortcut).into_iter().enumerate() {
        let argument = form.code(format!("argument{position}")).to(Form::Boxed);
        declarations.push(format!("{} = {argument};", emitter.slot(position.into())));
    }
    emitter.definition(&signature(file, body, shortcut), declarations)
}

/// All that are defined for it.
pub fn all_of<'a>(file: &File<'a>, body: BodyId) -> impl Iterator<Item = &'a Function> {
    std::iter::successors(defined_for(file, body), |shortcut| shortcut.sort_keys.as_deref())
}

/// What `array_map` and its like call in place of a closure, with no frame.
pub struct ForCallbacks {
    /// The field of `NativeFunction` that it is for.
    pub field: &'static str,
    pub name: String,
    pub definition: String,
}

pub fn for_callbacks(file: &File, body: BodyId) -> impl Iterator<Item = ForCallbacks> {
    // One that writes could free what it has borrowed.
    let fits = of(file, body).is_some_and(|it| {
        let only_makes = it.tier.footprint() <= Some(Footprint::MakesObject);
        file.outline.bodies[body].is_closure()
            && (1..=2).contains(&it.parameter_count)
            && only_makes
            && !is_recursive(it)
    });
    all_of(file, body).zip(["shortcut", "sort_keys"]).filter(move |_| fits).map(move |(shortcut, field)| {
        let arguments = ["first", "second"].map(|name| Form::Boxed.code(name)).into();
        let name = format!("borrowing_{}", name(file, body, shortcut));
        let definition = format!(
            "static Value {name}(zend_function* function, void* target, uint32_t flags, Value first, Value second) {{\n    \
             Callee callee{{function, target, flags}};\n    return {};\n}}\n",
            call(file, body, shortcut, "callee", arguments)
        );
        ForCallbacks { field, name, definition }
    })
}

/// Missing arguments are passed as undefined.
fn call(file: &File, body: BodyId, shortcut: &Function, callee: &str, arguments: Vec<Code>) -> String {
    let (mut tests, mut passed) = (Vec::new(), vec![format!("PARTS_OF({callee})")]);
    let arguments = arguments.into_iter().chain(std::iter::repeat_with(|| Form::Boxed.code("undefined")));
    for (position, (form, argument)) in parameter_forms(shortcut).into_iter().zip(arguments).enumerate() {
        if form == Form::Boxed || form == argument.form {
            passed.push(argument.to(form));
            continue;
        }
        let boxed = argument.to(Form::Boxed);
        let boxed = if widens(shortcut, position) { format!("attempt::widened({boxed})") } else { boxed };
        tests.push(format!("is_type({boxed}, may_be_{})", if form == Form::Int { "int" } else { "float" }));
        passed.push(Form::Boxed.code(boxed).to(form));
    }
    let call = format!("{}({})", name(file, body, shortcut), passed.join(", "));
    if tests.is_empty() { call } else { format!("(EXPECTED({}) ? {call} : undefined)", tests.join(" && ")) }
}

impl Emitter<'_> {
    /// Runs the shortcut of whichever likely function the callee is.
    pub fn call_of_shortcuts(&mut self, callee: Value, arguments: &[Value]) -> String {
        let bodies = self.function.prospects[&callee].bodies.iter();
        let shortcuts: Vec<_> = bodies.filter_map(|&body| Some((body, of(self.file, body)?))).collect();
        self.choice_of(&shortcuts, callee, arguments)
    }

    /// What to try before a real call: base cases, and the shortcuts that only some of the likely functions have.
    pub fn call_of_leaves(&mut self, callee: Value, arguments: &[Value]) -> Option<String> {
        let bodies = self.function.prospects.get(&callee)?.bodies.iter();
        let leaves: Vec<_> = bodies
            .filter_map(|&body| Some((body, defined_for(self.file, body)?)))
            .filter(|(_, shortcut)| shortcut.takes(arguments.len()) && !calls_others(shortcut))
            .collect();
        (1..=MOST_LEAVES).contains(&leaves.len()).then(|| self.choice_of(&leaves, callee, arguments))
    }

    fn choice_of(&mut self, shortcuts: &[(BodyId, &Function)], callee: Value, arguments: &[Value]) -> String {
        let (prospect, callee, file) = (&self.function.prospects[&callee], self.name(callee), self.file);
        let mut choices = String::new();
        for (position, &(body, shortcut)) in shortcuts.iter().enumerate() {
            let call =
                call(file, body, shortcut, &callee, arguments.iter().map(|&it| self.code(it)).collect());
            if prospect.is_certain {
                return call;
            }
            let (test, is_last_hope) = (
                format!("{callee}.entry == {}", function_name(file, body)),
                position + 1 == prospect.bodies.len(),
            );
            choices += &format!("{}({test}) ? {call} : ", if is_last_hope { "EXPECTED" } else { "" });
        }
        choices + "undefined"
    }

    /// How the real function starts.
    pub fn try_own_shortcut(&mut self, shortcut: &Function) {
        let parameters =
            (0..shortcut.parameter_count).map(|it| Form::Boxed.code(self.slot(Variable::from(it))));
        let call = call(self.file, self.body, shortcut, "callee_of(frame)", parameters.collect());
        if is_recursive(shortcut) {
            self.statement("static Patience patience;");
            self.statement(format!(
                "if (is_rested(patience) && (result = noted(patience, {call}))) goto leave;"
            ));
        } else {
            self.statement(format!("if (EXPECTED(bool(result = {call}))) goto leave;"));
        }
    }
}
