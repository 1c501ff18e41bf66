//! What a name is likely to mean, going by the file's own declarations. Only a check at run time makes that certain.

use php_aot_syntax::ast::{Bytes, Name};

use crate::evaluate::Scope;
use crate::outline::{Body, BodyId, Class};
use crate::{ClassName, Constant, DocComment, Documented, Evaluator, Hint, Namespace, Outline, Type};

/// With more, trying each would cost more than a call does.
const MOST_NAMESAKES: usize = 8;

pub struct DeclaredProperty {
    pub name: Bytes,
    pub hint: Option<Type>,
    pub documented: Documented,
    pub default: Option<Constant>,
}

impl<'a> Outline<'a> {
    /// The class and those of its ancestors that the file has.
    pub(crate) fn lineage(&self, class: &ClassName, body: &Body) -> impl Iterator<Item = &Class<'a>> {
        let named =
            |name: &[u8]| self.classes_by_name.get(&name.to_ascii_lowercase()).map(|&id| &self.classes[id]);
        let parent = move |class: &&Class| match class.namespace.class(class.syntax.parent.as_ref()?) {
            ClassName::Named(name) => named(&name),
            _ => None,
        };
        let own = body.class.map(|id| &self.classes[id]);
        let first = match class {
            ClassName::Named(name) => named(name),
            ClassName::Own | ClassName::Static => own,
            ClassName::Parent => own.as_ref().and_then(parent),
        };
        // Zend reports a class that extends itself only when it is declared.
        std::iter::successors(first, parent).take(self.classes.len())
    }

    pub fn likely_method(&self, class: &ClassName, name: &[u8], body: &Body) -> Option<BodyId> {
        let mut methods = self.lineage(class, body).flat_map(|class| &class.methods);
        methods.find(|&&method| self.bodies[method].name.eq_ignore_ascii_case(name)).copied()
    }

    /// The file's instance methods of this name.
    pub fn namesakes(&self, name: &[u8]) -> Vec<BodyId> {
        let all =
            self.methods_by_name.get(&name.to_ascii_lowercase()).filter(|all| all.len() <= MOST_NAMESAKES);
        all.into_iter().flatten().copied().filter(|&id| !self.bodies[id].modifiers().is_static).collect()
    }
}

impl Evaluator<'_> {
    pub fn likely_constant(&self, name: &Name, namespace: &Namespace) -> Option<Constant> {
        let name = namespace.constant(name);
        let Some((value, namespace)) = self.outline.constants.get(&name.name) else {
            return self.platform.integer_constant(name.last_resort()).map(Constant::Int);
        };
        self.value(value, Scope { namespace, body: None, class: None })
    }

    pub fn likely_class_constant(&self, class: &ClassName, name: &[u8], body: &Body) -> Option<Constant> {
        self.outline
            .lineage(class, body)
            .find_map(|class| self.class_constant(&ClassName::Own, name, Scope::of(class)))
    }

    /// Those of all the file's classes, static ones too.
    pub fn properties(&self) -> Vec<DeclaredProperty> {
        let mut properties = Vec::new();
        for class in &self.outline.classes {
            let parameters = class.syntax.methods.iter().flat_map(|method| &method.parameters);
            let promoted =
                parameters.filter(|it| it.promotion.is_some()).map(|it| (&it.name, &it.hint, &None));
            let declared = class.syntax.properties.iter().map(|it| (&it.name, &it.hint, &it.default));
            properties.extend(declared.chain(promoted).map(|(name, hint, default)| DeclaredProperty {
                name: name.text.clone(),
                hint: hint.as_ref().map(|hint| Hint::of(Some(hint)).possible),
                documented: DocComment::of_property(self.source, name.span.start).variable(),
                default: default.as_ref().and_then(|default| self.value(default, Scope::of(class))),
            }));
        }
        properties
    }
}
