//! Conventions that no number of examples would teach in time: which countries and networks there are.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;

/// ISO 3166-1, and XS and EU, which stand for countries in financial codes.
const COUNTRIES: &str = "\
    AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW \
    BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET EU \
    FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT HU ID IE IL IM \
    IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD \
    ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE \
    PF PG PH PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST \
    SV SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VI VN VU WF WS \
    XK XS YE YT ZA ZM ZW";

/// After a `+`, a number of these lengths is a telephone's (ITU-T E.164). All but this many of its last
/// digits say which network it is in.
const TELEPHONE_DIGITS: Range<usize> = 8..16;
const SUBSCRIBER_DIGITS: usize = 5;

pub(super) fn is_country(code: &str) -> bool {
    code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_uppercase()) && COUNTRIES.contains(code)
}

/// The bytes of the examples that always hold the code of a country, counted from the start.
pub(super) fn country_codes(examples: &[&str]) -> Vec<Range<usize>> {
    let pairs = (0..examples[0].len()).map(|start| start..start + 2);
    pairs
        .filter(|pair| examples.iter().all(|example| example.get(pair.clone()).is_some_and(is_country)))
        .collect()
}

/// How many first digits of the number after a `+` name its network.
pub(super) fn telephone_network(digits: &str) -> Option<usize> {
    TELEPHONE_DIGITS.contains(&digits.len()).then(|| digits.len() - SUBSCRIBER_DIGITS)
}

/// The last character before the padding of base64, which has only a few of its bits to give.
pub(super) fn before_padding(example: &str) -> Option<Range<usize>> {
    let end = example.trim_end_matches('=').len();
    (0 < end && end < example.len() && example.is_char_boundary(end - 1)).then(|| end - 1..end)
}

/// The first address with a prefix length in a string, as in `10.8.0.0/16`: its bytes, and the address
/// of its network.
pub(super) fn network(string: &str) -> Option<(Range<usize>, IpAddr)> {
    let (before, after) = string.split_once('/')?;
    let length: u32 = after.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
    let start = before.trim_end_matches(|c: char| c.is_ascii_hexdigit() || ".:".contains(c)).len();
    let network = match before[start..].parse().ok()? {
        IpAddr::V4(address) => {
            Ipv4Addr::from(address.to_bits() & !u32::MAX.checked_shr(length).unwrap_or(0)).into()
        }
        IpAddr::V6(address) => {
            Ipv6Addr::from(address.to_bits() & !u128::MAX.checked_shr(length).unwrap_or(0)).into()
        }
    };
    Some((start..before.len(), network))
}
