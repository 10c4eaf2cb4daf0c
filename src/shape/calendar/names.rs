//! The names of months and weekdays, in each language, length and letter case.

use std::sync::LazyLock;

use super::Role;

const MONTHS: [&str; 16] = [
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "janv févr mars avr mai juin juil août sept oct nov déc",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "jan feb mrt apr mei jun jul aug sep okt nov dec",
    "jan feb märz apr mai juni juli aug sept okt nov dez",
    "ene feb mar abr may jun jul ago sept oct nov dic",
];

/// From Monday.
const WEEKDAYS: [&str; 16] = [
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "mo di mi do fr sa so",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
    "segunda terça quarta quinta sexta sábado domingo",
    "lunedì martedì mercoledì giovedì venerdì sabato domenica",
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
    "måndag tisdag onsdag torsdag fredag lördag söndag",
    "poniedziałek wtorek środa czwartek piątek sobota niedziela",
    "понедельник вторник среда четверг пятница суббота воскресенье",
    "пн вт ср чт пт сб вс",
    "pazartesi salı çarşamba perşembe cuma cumartesi pazar",
    "月 火 水 木 金 土 日",
    "一 二 三 四 五 六 日",
    "월 화 수 목 금 토 일",
];

const ABBREVIATED_LENGTH: usize = 3;

#[derive(Debug, PartialEq)]
pub(in crate::shape) struct Names {
    pub role: Role,
    /// The name of 1 comes first.
    pub words: Vec<String>,
}

pub(in crate::shape) static NAMES: LazyLock<Vec<Names>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (role, lists) in [(Role::Month, MONTHS), (Role::Weekday, WEEKDAYS)] {
        for (list, length) in lists.iter().flat_map(|list| [(list, ABBREVIATED_LENGTH), (list, usize::MAX)]) {
            for capitals in [1, 0, usize::MAX] {
                let words: Vec<String> = list.split(' ').map(|word| spell(word, length, capitals)).collect();
                let are_distinct = (1..words.len()).all(|last| !words[..last].contains(&words[last]));
                let names = Names { role, words };
                if are_distinct && !all.contains(&names) {
                    all.push(names);
                }
            }
        }
    }
    let suffix = |day| match day {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    all.push(Names { role: Role::DaySuffix, words: (1..=31).map(suffix).map(String::from).collect() });
    all
});

/// The first `length` letters, of which the first `capitals` are in upper case.
fn spell(word: &str, length: usize, capitals: usize) -> String {
    let letters = word.chars().take(length);
    letters.clone().take(capitals).flat_map(char::to_uppercase).chain(letters.skip(capitals)).collect()
}

/// The lists of this role that have the word.
pub(super) fn lists_with(role: Role, word: &str) -> impl Iterator<Item = &'static Names> {
    NAMES.iter().filter(move |names| names.role == role && names.words.iter().any(|name| name == word))
}
