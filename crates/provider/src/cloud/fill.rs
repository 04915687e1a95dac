//! Values for what a plan left unknown.

use planscope_value::{Type, Value};

use super::{Dice, HEX_DIGITS};
use crate::sdk::zero;

pub(crate) fn filled(value: &Value, dice: &Dice) -> Value {
    match value.ty() {
        _ if value.is_wholly_known() => value.clone(),
        _ if value.is_known() => value.map_children(&mut |_, inner| filled(inner, dice)),
        Type::String | Type::Dynamic => dice.invented(dice.text(HEX_DIGITS, 12)),
        ty => zero(ty),
    }
}
