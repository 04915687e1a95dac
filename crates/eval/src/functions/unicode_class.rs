//! The classes that `\p{NAME}` names in a pattern.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

/// In the order of [`GeneralCategory`]. The first letter alone names the whole group.
const CATEGORIES: &str =
    "Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Cs Co Cn";

/// Each short name, then the long one without its underscores.
const LONG_NAMES: &str = "L Letter Lc Casedletter Lu Uppercaseletter Ll Lowercaseletter Lt Titlecaseletter \
    Lm Modifierletter Lo Otherletter M Mark Mn Nonspacingmark Mc Spacingmark Me Enclosingmark N Number \
    Nd Decimalnumber Nl Letternumber No Othernumber P Punctuation Pc Connectorpunctuation Pd Dashpunctuation \
    Ps Openpunctuation Pe Closepunctuation Pi Initialpunctuation Pf Finalpunctuation Po Otherpunctuation S Symbol \
    Sm Mathsymbol Sc Currencysymbol Sk Modifiersymbol So Othersymbol Z Separator Zs Spaceseparator \
    Zl Lineseparator Zp Paragraphseparator C Other Cc Control Cf Format Cs Surrogate Co Privateuse Cn Unassigned";

pub(super) enum UnicodeClass {
    Where(fn(char) -> bool),
    Category(String),
    Script(Script),
}

impl UnicodeClass {
    /// Go drops the underscores of a name first, so it finds no script of two words.
    pub fn named(name: &str) -> Option<Self> {
        let mut name = name.replace(['_', '-', ' '], "").to_ascii_lowercase();
        name.get_mut(..1)?.make_ascii_uppercase();
        let words: Vec<_> = LONG_NAMES.split(' ').collect();
        let name = words.chunks(2).find(|pair| pair[1] == name).map_or(name.as_str(), |pair| pair[0]);
        Some(match name {
            "Any" => Self::Where(|_| true),
            "Ascii" => Self::Where(|character| character.is_ascii()),
            "Assigned" => {
                Self::Where(|character| character.general_category() != GeneralCategory::Unassigned)
            }
            "Lc" => Self::Where(UnicodeGeneralCategory::is_letter_cased),
            _ if CATEGORIES.split(' ').any(|code| code.starts_with(name)) => Self::Category(name.into()),
            _ => Self::Script(Script::from_full_name(name)?),
        })
    }

    pub fn contains(&self, character: char) -> bool {
        match self {
            Self::Where(test) => test(character),
            Self::Category(name) => CATEGORIES[character.general_category() as usize * 3..].starts_with(name),
            Self::Script(script) => character.script() == *script,
        }
    }
}
