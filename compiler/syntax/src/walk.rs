//! Visits a tree in source order.

use crate::ast::{
    Arguments, Body, Class, ClassReference, Expression, ExpressionKind, Function, Statement, StatementKind,
};

/// Each method goes on into the node's children. An override calls the `walk_` function to do the same.
pub trait Visitor<'a> {
    fn statement(&mut self, statement: &'a Statement) {
        walk_statement(self, statement);
    }

    fn expression(&mut self, expression: &'a Expression) {
        walk_expression(self, expression);
    }

    fn function(&mut self, function: &'a Function) {
        walk_function(self, function);
    }

    fn class(&mut self, class: &'a Class) {
        walk_class(self, class);
    }
}

pub fn walk_statements<'a, V: Visitor<'a> + ?Sized>(
    visitor: &mut V,
    statements: impl IntoIterator<Item = &'a Statement>,
) {
    statements.into_iter().for_each(|statement| visitor.statement(statement));
}

fn walk_expressions<'a, V: Visitor<'a> + ?Sized>(
    visitor: &mut V,
    expressions: impl IntoIterator<Item = &'a Expression>,
) {
    expressions.into_iter().for_each(|expression| visitor.expression(expression));
}

pub fn walk_statement<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, statement: &'a Statement) {
    use StatementKind as S;
    match &statement.kind {
        S::Expression(value) => visitor.expression(value),
        S::Echo(values) | S::Global(values) | S::Unset(values) => walk_expressions(visitor, values),
        S::Block(body) => walk_statements(visitor, body),
        S::If { branches, otherwise } => {
            for (condition, body) in branches {
                visitor.expression(condition);
                walk_statements(visitor, body);
            }
            walk_statements(visitor, otherwise);
        }
        S::While { condition, body } => {
            visitor.expression(condition);
            walk_statements(visitor, body);
        }
        S::DoWhile { body, condition } => {
            walk_statements(visitor, body);
            visitor.expression(condition);
        }
        S::For { start, conditions, step, body } => {
            walk_expressions(visitor, start.iter().chain(conditions).chain(step));
            walk_statements(visitor, body);
        }
        S::Foreach(foreach) => {
            visitor.expression(&foreach.subject);
            walk_expressions(visitor, &foreach.key);
            visitor.expression(&foreach.value);
            walk_statements(visitor, &foreach.body);
        }
        S::Switch { subject, cases } => {
            visitor.expression(subject);
            for case in cases {
                walk_expressions(visitor, &case.test);
                walk_statements(visitor, &case.body);
            }
        }
        S::Return(value) => walk_expressions(visitor, value),
        S::Try { body, catches, finally } => {
            walk_statements(visitor, body);
            walk_statements(visitor, catches.iter().flat_map(|catch| &catch.body));
            walk_statements(visitor, finally.iter().flatten());
        }
        S::Static(variables) => walk_expressions(visitor, variables.iter().flat_map(|(_, value)| value)),
        S::Function(function) => visitor.function(function),
        S::Class(class) => visitor.class(class),
        S::Constants(constants) => walk_expressions(visitor, constants.iter().map(|(_, value)| value)),
        S::Namespace { body, .. } => walk_statements(visitor, body.iter().flatten()),
        S::Declare { directives, body } => {
            walk_expressions(visitor, directives.iter().map(|(_, value)| value));
            walk_statements(visitor, body.iter().flatten());
        }
        S::Break(_) | S::Continue(_) | S::Goto(_) | S::Label(_) | S::Use(_) | S::HaltCompiler { .. } => {}
    }
}

pub fn walk_expression<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, expression: &'a Expression) {
    use ExpressionKind as E;
    match &expression.kind {
        E::Int(_) | E::Float(_) | E::String(_) | E::Constant(_) | E::Magic(_) | E::Variable(_) => {}
        E::Interpolated(parts) | E::Isset(parts) => walk_expressions(visitor, parts),
        E::Shell(operand)
        | E::VariableVariable(operand)
        | E::Unary(_, operand)
        | E::Step(_, operand)
        | E::Cast(_, operand)
        | E::Empty(operand)
        | E::Clone(operand)
        | E::Silence(operand)
        | E::Print(operand)
        | E::Throw(operand)
        | E::Include(_, operand)
        | E::YieldFrom(operand) => visitor.expression(operand),
        E::Binary(_, left, right)
        | E::And(left, right)
        | E::Or(left, right)
        | E::Coalesce(left, right)
        | E::Property { object: left, name: right, .. }
        | E::Assign { target: left, value: right }
        | E::AssignReference { target: left, source: right }
        | E::AssignOperator { target: left, value: right, .. }
        | E::AssignCoalesce { target: left, value: right } => {
            visitor.expression(left);
            visitor.expression(right);
        }
        E::Array(items) => {
            for item in items.iter().flatten() {
                walk_expressions(visitor, &item.key);
                visitor.expression(&item.value);
            }
        }
        E::Index { base, index } => {
            visitor.expression(base);
            walk_expressions(visitor, index.as_deref());
        }
        E::StaticProperty { class, name } | E::ClassConstant { class, name } => {
            walk_class_reference(visitor, class);
            visitor.expression(name);
        }
        E::MethodCall { object, name, arguments, .. } => {
            visitor.expression(object);
            visitor.expression(name);
            walk_arguments(visitor, arguments);
        }
        E::StaticCall { class, name, arguments } => {
            walk_class_reference(visitor, class);
            visitor.expression(name);
            walk_arguments(visitor, arguments);
        }
        E::Call { arguments, .. } | E::Exit(arguments) => walk_arguments(visitor, arguments),
        E::DynamicCall { callee, arguments } => {
            visitor.expression(callee);
            walk_arguments(visitor, arguments);
        }
        E::New { class, arguments } => {
            walk_class_reference(visitor, class);
            walk_arguments(visitor, arguments);
        }
        E::NewAnonymous { class, arguments } => {
            walk_arguments(visitor, arguments);
            visitor.class(class);
        }
        E::Closure(function) => visitor.function(function),
        E::Conditional { condition, then, otherwise } => {
            visitor.expression(condition);
            walk_expressions(visitor, then.as_deref());
            visitor.expression(otherwise);
        }
        E::Match { subject, arms } => {
            visitor.expression(subject);
            for arm in arms {
                walk_expressions(visitor, &arm.tests);
                visitor.expression(&arm.value);
            }
        }
        E::InstanceOf { value, class } => {
            visitor.expression(value);
            walk_class_reference(visitor, class);
        }
        E::Yield { key, value } => {
            walk_expressions(visitor, key.as_deref().into_iter().chain(value.as_deref()))
        }
    }
}

/// Visits the body alone: defaults are part of the declaration.
pub fn walk_function<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, function: &'a Function) {
    match &function.body {
        Body::Abstract => {}
        Body::Block { statements, .. } => walk_statements(visitor, statements),
        Body::Arrow { value, .. } => visitor.expression(value),
    }
}

/// Visits the methods alone.
pub fn walk_class<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, class: &'a Class) {
    class.methods.iter().for_each(|method| visitor.function(method));
}

/// The defaults of a function's parameters, which [`walk_function`] leaves out.
pub fn defaults(function: &Function) -> impl Iterator<Item = &Expression> {
    function.parameters.iter().flat_map(|parameter| &parameter.default)
}

/// The values of a class's constants, properties and cases, which [`walk_class`] leaves out.
pub fn initializers(class: &Class) -> impl Iterator<Item = &Expression> {
    let constants = class.constants.iter().map(|constant| &constant.value);
    let properties = class.properties.iter().flat_map(|property| &property.default);
    constants.chain(properties).chain(class.cases.iter().flat_map(|(_, value)| value))
}

fn walk_class_reference<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, class: &'a ClassReference) {
    if let ClassReference::Dynamic(value) = class {
        visitor.expression(value);
    }
}

fn walk_arguments<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, arguments: &'a Arguments) {
    if let Arguments::List(arguments) = arguments {
        walk_expressions(visitor, arguments.iter().map(|argument| &argument.value));
    }
}
