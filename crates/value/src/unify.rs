//! Finding one type that several types all convert to.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use crate::{Type, is_convertible};

/// The common type of a conditional's two results, or of a collection's elements.
pub fn unify(types: &[Type]) -> Option<Type> {
    let mut seen = FxHashSet::default();
    let types: Vec<&Type> = types.iter().filter(|ty| seen.insert(*ty)).collect();
    if let [only] = types[..] {
        return Some(only.clone());
    }
    let accepts_all = |target: &Type| types.iter().all(|ty| is_convertible(ty, target));
    let concrete: Vec<&Type> = types.iter().copied().filter(|ty| **ty != Type::Dynamic).collect();
    let first = *concrete.first()?;

    let same_kind = concrete.iter().all(|ty| std::mem::discriminant(*ty) == std::mem::discriminant(first));
    if same_kind && !first.is_primitive() {
        if concrete.len() < types.len() {
            return Some(Type::Dynamic);
        }
        if have_one_shape(&types) {
            let by_place = unify_by_place(&types)?;
            if accepts_all(&by_place) {
                return Some(by_place);
            }
        }
        return as_collection(&types);
    }
    if let Some(collection) = unify_structures_with_collections(&types) {
        return Some(collection);
    }
    let has = |kind: fn(&Type) -> bool| concrete.iter().any(|ty| kind(ty));
    if has(|ty| matches!(ty, Type::Object(_))) && has(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    most_general_first(&types).into_iter().find(|candidate| accepts_all(candidate)).cloned()
}

fn have_one_shape(types: &[&Type]) -> bool {
    types.windows(2).all(|pair| match pair {
        [Type::Tuple(a), Type::Tuple(b)] => a.len() == b.len(),
        [Type::Object(a), Type::Object(b)] => a.has_same_names(b),
        _ => false,
    })
}

/// Unifies tuples position by position, or objects attribute by attribute.
fn unify_by_place(types: &[&Type]) -> Option<Type> {
    let rows: Vec<_> = types.iter().map(|ty| ty.parts()).collect();
    let column = |index: usize| unify(&rows.iter().map(|row| row[index].clone()).collect::<Vec<_>>());
    let parts = (0..rows[0].len()).map(column).collect::<Option<Vec<_>>>()?;
    Some(match types[0] {
        Type::Object(object) => Type::object(object.iter().map(|(name, _)| name.clone()).zip(parts)),
        _ => Type::tuple(parts),
    })
}

/// Unifies types of one kind as a collection of all their parts.
fn as_collection(types: &[&Type]) -> Option<Type> {
    let element = unify(&types.iter().flat_map(|ty| ty.parts()).collect::<Vec<_>>())?;
    let collection = match types.first()? {
        Type::Tuple(_) => Type::list(element),
        Type::Object(_) => Type::map(element),
        collection => collection.with_element(element),
    };
    types.iter().all(|ty| is_convertible(ty, &collection)).then_some(collection)
}

/// Tuples among lists, or objects among maps, first become one collection themselves.
fn unify_structures_with_collections(types: &[&Type]) -> Option<Type> {
    let (structures, others): (Vec<&Type>, Vec<&Type>) =
        types.iter().partition(|ty| matches!(ty, Type::Tuple(_) | Type::Object(_)));
    let fits = |structure: &Type, other: &Type| {
        matches!((structure, other), (Type::Tuple(_), Type::List(_)) | (Type::Object(_), Type::Map(_)))
    };
    if others.is_empty()
        || !structures.iter().all(|structure| others.iter().all(|other| fits(structure, other)))
    {
        return None;
    }
    let collection = as_collection(&structures)?;
    unify(&others.into_iter().cloned().chain([collection]).collect::<Vec<_>>())
}

/// Orders the candidates so that none comes before one that is more general.
fn most_general_first<'a>(types: &[&'a Type]) -> Vec<&'a Type> {
    let mut rest = types.to_vec();
    let mut ordered = vec![];
    while !rest.is_empty() {
        let (next, later): (Vec<&Type>, Vec<&Type>) =
            rest.iter().partition(|ty| !rest.iter().any(|other| generality(other, ty).is_gt()));
        if next.is_empty() {
            break;
        }
        ordered.extend(next);
        rest = later;
    }
    ordered
}

/// `Greater` if `a` can hold more than `b`; `Equal` also where the two can't be compared.
fn generality(a: &Type, b: &Type) -> Ordering {
    let outranks = |a: &Type, b: &Type| match (a, b) {
        (Type::Dynamic, _) => false,
        (_, Type::Dynamic)
        | (Type::String, Type::Bool | Type::Number)
        | (Type::List(_), Type::Tuple(_) | Type::Set(_))
        | (Type::Tuple(_), Type::Set(_))
        | (Type::Map(_), Type::Object(_)) => true,
        _ => false,
    };
    let comparable_by_parts = have_one_shape(&[a, b])
        || (a.is_collection() && std::mem::discriminant(a) == std::mem::discriminant(b));
    if !comparable_by_parts {
        return outranks(a, b).cmp(&outranks(b, a));
    }
    let parts: Vec<_> = a.parts().iter().zip(&b.parts()).map(|(a, b)| generality(a, b)).collect();
    parts.contains(&Ordering::Greater).cmp(&parts.contains(&Ordering::Less))
}
