//! What only this crate can ask of a profile. The public verdicts are in tests/profiles.rs.

use super::{Level, Profile, Standard, Verdict};
use crate::value::{Strings, Value};

#[test]
fn a_comparison_objects_only_when_its_two_sides_differ() {
    let profile = Profile::named("whatwg/path").unwrap().comparing();
    assert!(profile.is_comparison());
    assert_eq!(profile.standard(), Standard::None);
    let judge =
        |sides: [&Value; 2]| profile.judge(b" ", Strings::Utf8, &Value::List(sides.map(Value::clone).into()));
    let (plus, panic) = (Value::Text("+".into()), Value::Fault("panic".into()));
    assert_eq!(judge([&plus, &plus]), Verdict::Right);
    assert_eq!(judge([&panic, &panic]), Verdict::Right);
    assert_eq!(judge([&plus, &panic]), Verdict::Wrong(Level::Must));
}
