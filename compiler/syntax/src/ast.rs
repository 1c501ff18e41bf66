//! The tree that the rest of the compiler sees.
//!
//! Spelling that PHP ignores is gone (`endif`, `array()`, `and`, heredocs, escapes), and operators nest
//! as in PHP's own grammar. Declarations keep what their bodies depend on: the rest of a declaration
//! reaches Zend as text, through the skeleton.

use php_aot_diagnostics::Span;

/// PHP's names and strings are bytes, in any encoding.
pub type Bytes = Vec<u8>;

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub statements: Vec<Statement>,
    /// Those that belong to a later function or class, with other code in between. In order.
    pub distant_doc_comments: Vec<Span>,
}

/// A name as written, without the leading `\` or `namespace\` that `kind` stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: Bytes,
    pub kind: NameKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// `Foo`, `Foo\Bar`, `self`, `int`
    Plain,
    /// `\Foo`
    FullyQualified,
    /// `namespace\Foo`
    Relative,
}

/// A bare word, or a variable's name without its `$`.
#[derive(Clone, Debug, PartialEq)]
pub struct Identifier {
    pub text: Bytes,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    Expression(Expression),
    /// Also `<?=` and text outside the PHP tags.
    Echo(Vec<Expression>),
    Block(Vec<Statement>),
    /// `elseif` adds a branch; `else if` nests.
    If {
        branches: Vec<(Expression, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    While {
        condition: Expression,
        body: Vec<Statement>,
    },
    DoWhile {
        body: Vec<Statement>,
        condition: Expression,
    },
    For {
        start: Vec<Expression>,
        conditions: Vec<Expression>,
        step: Vec<Expression>,
        body: Vec<Statement>,
    },
    Foreach(Box<Foreach>),
    Switch {
        subject: Expression,
        cases: Vec<SwitchCase>,
    },
    /// The number of levels, 1 when none is written.
    Break(u32),
    Continue(u32),
    Return(Option<Expression>),
    Try {
        body: Vec<Statement>,
        catches: Vec<Catch>,
        finally: Option<Vec<Statement>>,
    },
    Goto(Identifier),
    Label(Identifier),
    Global(Vec<Expression>),
    Static(Vec<(Identifier, Option<Expression>)>),
    Unset(Vec<Expression>),
    Function(Box<Function>),
    Class(Box<Class>),
    Constants(Vec<(Identifier, Expression)>),
    /// Without braces there is no `body`: the statements that follow are its siblings.
    Namespace {
        name: Option<Bytes>,
        body: Option<Vec<Statement>>,
    },
    Use(Vec<Import>),
    Declare {
        directives: Vec<(Identifier, Expression)>,
        body: Option<Vec<Statement>>,
    },
    /// Ends the file. `data_offset` is the value of `__COMPILER_HALT_OFFSET__`.
    HaltCompiler {
        data_offset: u32,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Foreach {
    pub subject: Expression,
    pub key: Option<Expression>,
    pub value: Expression,
    pub by_reference: bool,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SwitchCase {
    /// `None` for `default`.
    pub test: Option<Expression>,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Catch {
    pub classes: Vec<Name>,
    pub variable: Option<Identifier>,
    pub body: Vec<Statement>,
}

/// One name of a `use` statement, with its group's prefix applied and no leading `\`.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    pub kind: ImportKind,
    pub name: Bytes,
    pub alias: Option<Bytes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    Class,
    Function,
    Constant,
}

/// A function, method, closure, arrow function or property hook.
///
/// A hook is a method with a name such as `$size::get`, and with what PHP implies of it written out.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: Option<Identifier>,
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub returns_reference: bool,
    pub parameters: Vec<Parameter>,
    pub captures: Vec<Capture>,
    pub return_type: Option<TypeHint>,
    pub body: Body,
    /// The `function` or `fn` keyword.
    pub keyword: Span,
    /// From a doc comment right before it, else the first attribute or modifier, to the last token.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Name,
    pub arguments: Vec<Argument>,
}

/// The property and the kind in a hook's name.
pub fn hook_parts(name: &[u8]) -> Option<(&[u8], &[u8])> {
    let (property, kind) = name.strip_prefix(b"$")?.split_last_chunk::<3>()?;
    Some((property.strip_suffix(b"::")?, kind))
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Abstract,
    /// `span` includes the braces.
    Block {
        statements: Vec<Statement>,
        span: Span,
    },
    /// `span` includes any parentheses around the expression.
    Arrow {
        value: Box<Expression>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_final: bool,
    pub is_private: bool,
    pub is_protected: bool,
    pub is_readonly: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: Identifier,
    pub hint: Option<TypeHint>,
    pub default: Option<Expression>,
    pub by_reference: bool,
    pub variadic: bool,
    /// Present when the parameter also declares a property.
    pub promotion: Option<Modifiers>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    pub name: Identifier,
    pub by_reference: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeHint {
    /// A class, or a built-in type such as `int`, `array` or `static`.
    Named(Name),
    Nullable(Box<TypeHint>),
    Union(Vec<TypeHint>),
    Intersection(Vec<TypeHint>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub kind: ClassKind,
    /// `None` for an anonymous class.
    pub name: Option<Identifier>,
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub parent: Option<Name>,
    /// Those that it implements, or as an interface extends.
    pub interfaces: Vec<Name>,
    pub traits: Vec<Name>,
    /// The new names that `as` gives to methods of its traits.
    pub trait_aliases: Vec<Identifier>,
    pub cases: Vec<(Identifier, Option<Expression>)>,
    pub constants: Vec<ClassConstant>,
    /// Those that have no hooks.
    pub properties: Vec<Property>,
    /// With the hooks, in the order of their bodies.
    pub methods: Vec<Function>,
    /// From a doc comment right before it, else the first attribute or modifier, to the closing
    /// brace. An anonymous class starts at its `new`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKind {
    Class,
    Interface,
    Trait,
    Enum,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassConstant {
    pub name: Identifier,
    pub attributes: Vec<Attribute>,
    pub hint: Option<TypeHint>,
    pub value: Expression,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub name: Identifier,
    pub modifiers: Modifiers,
    pub hint: Option<TypeHint>,
    pub default: Option<Expression>,
}

/// Parentheses leave no node and are outside `span`.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExpressionKind {
    /// A literal too large for an integer is a `Float`.
    Int(i64),
    Float(f64),
    String(Bytes),
    /// A string with at least one variable in it. Literal parts are `String`s, and none is empty.
    Interpolated(Vec<Expression>),
    /// Backticks, around a `String` or an `Interpolated`.
    Shell(Box<Expression>),
    /// Also `list(...)`. `None` is a skipped position.
    Array(Vec<Option<ArrayItem>>),
    /// Also `true`, `false` and `null`.
    Constant(Name),
    Magic(MagicConstant),
    /// Also `$this` and the superglobals.
    Variable(Bytes),
    /// `$$name` and `${expression}`.
    VariableVariable(Box<Expression>),
    /// No `index` for `$array[]`.
    Index {
        base: Box<Expression>,
        index: Option<Box<Expression>>,
    },
    /// A member's name that is written out is a `String`, here and in the four kinds below.
    Property {
        object: Box<Expression>,
        name: Box<Expression>,
        null_safe: bool,
    },
    StaticProperty {
        class: ClassReference,
        name: Box<Expression>,
    },
    /// Also `::class`.
    ClassConstant {
        class: ClassReference,
        name: Box<Expression>,
    },
    MethodCall {
        object: Box<Expression>,
        name: Box<Expression>,
        arguments: Arguments,
        null_safe: bool,
    },
    /// In a hook, `parent::$size::get()` has the hook's name.
    StaticCall {
        class: ClassReference,
        name: Box<Expression>,
        arguments: Arguments,
    },
    Call {
        name: Name,
        arguments: Arguments,
    },
    DynamicCall {
        callee: Box<Expression>,
        arguments: Arguments,
    },
    New {
        class: ClassReference,
        arguments: Arguments,
    },
    NewAnonymous {
        class: Box<Class>,
        arguments: Arguments,
    },
    Closure(Box<Function>),
    Unary(UnaryOperator, Box<Expression>),
    Binary(BinaryOperator, Box<Expression>, Box<Expression>),
    And(Box<Expression>, Box<Expression>),
    Or(Box<Expression>, Box<Expression>),
    Coalesce(Box<Expression>, Box<Expression>),
    /// No `then` for `?:`.
    Conditional {
        condition: Box<Expression>,
        then: Option<Box<Expression>>,
        otherwise: Box<Expression>,
    },
    Match {
        subject: Box<Expression>,
        arms: Vec<MatchArm>,
    },
    Assign {
        target: Box<Expression>,
        value: Box<Expression>,
    },
    AssignReference {
        target: Box<Expression>,
        source: Box<Expression>,
    },
    AssignOperator {
        operator: BinaryOperator,
        target: Box<Expression>,
        value: Box<Expression>,
    },
    AssignCoalesce {
        target: Box<Expression>,
        value: Box<Expression>,
    },
    Step(StepOperator, Box<Expression>),
    Cast(CastType, Box<Expression>),
    InstanceOf {
        value: Box<Expression>,
        class: ClassReference,
    },
    Isset(Vec<Expression>),
    Empty(Box<Expression>),
    Clone(Box<Expression>),
    Silence(Box<Expression>),
    Print(Box<Expression>),
    Exit(Arguments),
    Throw(Box<Expression>),
    Include(IncludeKind, Box<Expression>),
    Yield {
        key: Option<Box<Expression>>,
        value: Option<Box<Expression>>,
    },
    YieldFrom(Box<Expression>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClassReference {
    /// Also `self`, `static` and `parent`.
    Named(Name),
    Dynamic(Box<Expression>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArrayItem {
    pub key: Option<Expression>,
    pub value: Expression,
    pub by_reference: bool,
    pub spread: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arguments {
    List(Vec<Argument>),
    /// `(...)`, which makes a closure.
    Placeholder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub name: Option<Identifier>,
    pub value: Expression,
    pub spread: bool,
    /// The value, with any parentheses around it.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MatchArm {
    /// Empty for `default`.
    pub tests: Vec<Expression>,
    pub value: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MagicConstant {
    Line,
    File,
    Directory,
    Function,
    Class,
    Trait,
    Method,
    Namespace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    Not,
    BitNot,
    Plus,
    Minus,
}

/// The operators that always evaluate both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Concat,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Xor,
    Equal,
    NotEqual,
    Identical,
    NotIdentical,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Spaceship,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepOperator {
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastType {
    Bool,
    Int,
    Float,
    String,
    Array,
    Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IncludeKind {
    Include,
    IncludeOnce,
    Require,
    RequireOnce,
    Eval,
}
