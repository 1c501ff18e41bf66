//! One C++ function: its way in, its optimistic and general versions, and its way out.

use php_aot_ir::{Function, Op, Table, Terminator, Tier, Variable};
use php_aot_semantic::Type;
use php_aot_semantic::outline::{BodyId, BodyKind};

use crate::emitter::Emitter;
use crate::literals::Literals;
use crate::locals::indented;
use crate::text::quoted;
use crate::unit::function_name;
use crate::variables::Slots;
use crate::{File, parts, shortcuts};

const SCRATCH: &str = "Value result, boxed;";

pub struct Emitted {
    pub definition: String,
    /// The fields of its `NativeFunction`.
    pub descriptor: String,
}

pub fn sites_definition(body: BodyId, function: &Function) -> String {
    match function.site_count {
        0 => String::new(),
        count if function.has_fixed_scope => format!("PER_REQUEST static Site sites{body}[{count}];\n"),
        count => format!("static ScopedSites sites{body}{{{count}}};\n"),
    }
}

pub fn emit(file: &File, body: BodyId, general: &Function, literals: &mut Literals) -> Emitted {
    let optimistic = file.fast_versions[body].as_ref().filter(|it| it.tier == Tier::Optimistic);
    let mut emitter = Emitter::new(file, body, optimistic.unwrap_or(general), literals);
    emitter.emit_entry();
    if optimistic.is_some() {
        emitter.emit_blocks();
        emitter.emit_handovers();
        emitter.emit_own_exit();
        emitter.switch_to(general);
    }
    emitter.emit_blocks();
    emitter.emit_exit();

    let name = function_name(file, body);
    let mut declarations: Vec<_> = emitter.slot_declarations().collect();
    declarations.extend(emitter.temporaries_declaration());
    declarations.extend(emitter.call_slots.map(|count| format!("CallSpace<{count}> call{{frame}};")));
    emitter.code.insert_str(0, &emitter.suspensions.dispatch(general.has_finally));
    let definition = if parts::is_needed(&emitter.code) {
        declarations.extend(emitter.sites_declaration().into_iter().chain([SCRATCH.into()]));
        emitter.origin() + &parts::definition(&name, &declarations, &emitter.locals, &emitter.code)
    } else {
        emitter.definition(&format!("Value {name}(Frame* frame)"), declarations)
    };
    Emitted { definition, descriptor: emitter.descriptor(&name) }
}

impl Emitter<'_> {
    /// The function around the code so far.
    pub fn definition(&self, signature: &str, mut declarations: Vec<String>) -> String {
        declarations.extend(self.sites_declaration().into_iter().chain([SCRATCH.into()]));
        declarations.extend(self.locals.declarations());
        format!("{}{signature} {{\n{}{}}}\n", self.origin(), indented(&declarations), self.code)
    }

    fn first_line(&self) -> u32 {
        self.file.outline.bodies[self.body].function.map_or(1, |it| self.file.lines.line(it.keyword.start))
    }

    fn origin(&self) -> String {
        format!("\n#line {} {}\n", self.first_line(), quoted(self.file.path.as_bytes()))
    }

    fn sites_declaration(&self) -> Option<String> {
        (self.function.site_count > 0).then(|| match self.function.has_fixed_scope {
            true => format!("Site* sites = sites{};", self.body),
            false => format!("Site* sites = sites_in_scope(sites{}, frame);", self.body),
        })
    }

    fn emit_entry(&mut self) {
        let Function { takes_calls: true, required_count, parameter_count, .. } = *self.function else {
            return;
        };
        self.statement(format!(
            "if (!takes_arguments(frame, {required_count}, {parameter_count})) return call_on_vm(frame);"
        ));
        if let Some(shortcut) = shortcuts::of(self.file, self.body) {
            self.try_own_shortcut(shortcut);
        }
        if self.general.instructions().any(|it| matches!(it.op, Op::Call { .. })) {
            self.statement("check_stack(&call);");
        }
        self.statement(format!("link(frame, {});", self.first_line()));
        self.frame_line = Some(self.first_line());
    }

    fn emit_exit(&mut self) {
        self.cold_label("unwind");
        self.statement("result = thrown;");
        if self.function.is_generator {
            self.label("leave");
            return self.statement("return finish_generator(frame, result);");
        }
        let is_file = self.file.outline.bodies[self.body].kind == BodyKind::File;
        // Arguments that were not received yet can be of any type.
        if !is_file && self.function.parameter_count > 0 {
            self.statement("abandon(frame);");
        }
        self.label("leave");
        self.emit_return(is_file, &self.slots.contents.clone());
    }

    /// If the general version never hands back, the variables hold only what the optimistic one has put there.
    pub fn has_own_exit(&self) -> bool {
        let is_plain = self.function.tier == Tier::Optimistic && self.function.takes_calls;
        is_plain && !self.function.checkpoints.iter().any(|checkpoint| checkpoint.is_loop_head)
    }

    fn emit_own_exit(&mut self) {
        if self.has_own_exit() {
            self.label("fast_leave");
            self.emit_return(false, &Slots::of(self.function).contents);
        }
    }

    fn emit_return(&mut self, is_file: bool, contents: &Table<Variable, Type>) {
        let returned = self.returned_variables();
        if returned.is_some() {
            self.statement("result = unless_unwanted(frame, result);");
        }
        self.statement("unlink(frame);");
        let may_throw = self.drop_variables(is_file, contents, &returned.unwrap_or_default());
        self.statement(if may_throw { "return unless_thrown(result);" } else { "return result;" });
    }

    /// Those that are copied just before a return. `None` if no result can have a destructor.
    fn returned_variables(&self) -> Option<Vec<Variable>> {
        let function = self.function;
        let blocks = self.cfg.order.iter().map(|&block| &function.blocks[block]);
        let may_destruct = |value| function.ty(value).may_be(Type::DESTRUCTIBLE);
        let exits: Vec<_> = blocks
            .filter(|it| matches!(it.terminator, Terminator::Return(value) if may_destruct(value)))
            .collect();
        let copies = exits.iter().filter_map(|block| block.instructions.iter().rfind(|it| it.op == Op::Copy));
        (!exits.is_empty())
            .then(|| copies.filter_map(|copy| function.values[copy.operands[0]].home).collect())
    }

    fn descriptor(&mut self, name: &str) -> String {
        let mut fields = vec![format!(".entry = {name}")];
        fields.extend(self.function.takes_calls.then(|| ".takes_calls = true".into()));
        if let Some(names) = self.frame_variable_names() {
            fields.push(format!(".variables = &{}", self.literals.array(&names)));
        }
        if self.function.is_generator {
            let yields = self.function.yields.iter();
            let yields =
                yields.map(|&(line, delegates)| format!("{}{line}", if delegates { 'f' } else { 'y' }));
            fields.push(format!(".yields = \"{}\"", yields.collect::<String>()));
            fields.push(format!(".has_finally = {}", self.function.has_finally));
        }
        fields.extend(
            shortcuts::for_callbacks(self.file, self.body).map(|it| format!(".{} = {}", it.field, it.name)),
        );
        fields.join(", ")
    }
}
