//! The order of a signer's canonical query.

use crate::support::Project;

/// `E` encodes a pair, `C` compares code units, and `J` joins pairs.
const SETUP: &str = r"
const S = (x) => encodeURIComponent(x).replace(/[!'()*]/g, (c) => '%' + c.charCodeAt(0).toString(16).toUpperCase());
const E = (pair) => pair.map(S), C = (a, b) => (a < b ? -1 : +(a > b)), J = (pairs) => pairs.map((it) => it.join('=')).join('&');
const BOTH = (a, b) => C(a[0], b[0]) || C(a[1], b[1]);";

#[test]
fn each_way_to_sort_wrongly_has_its_own_headline() {
    let Some(project) = Project::with("node") else { return };
    let signers: &[(&str, &[&str])] = &[
        ("J(x.map(E).sort(BOTH))", &[]),
        ("J(x.map(E))", &["does not sort pairs"]),
        ("J(x.sort(BOTH).map(E))", &["sorts pairs before encoding them"]),
        ("J(x.map(E).sort((a, b) => C(a[0], b[0])))", &["does not sort the values of a repeated name"]),
        (
            "x.map((it) => E(it).join('=')).sort().join('&')",
            &["sorts pairs after joining each name to its value"],
        ),
        (
            "J(x.map(E).sort((a, b) => a[0].localeCompare(b[0]) || C(a[1], b[1])))",
            &["sorts pairs in another order"],
        ),
    ];
    for profile in ["sigv4/canonical-query", "oauth1/parameter-string"] {
        for (signer, headlines) in signers {
            assert_eq!(
                project.node(profile, signer, &["--setup", SETUP]).findings("summary"),
                *headlines,
                "{signer}"
            );
        }
    }
}

#[test]
fn a_signer_may_leave_out_the_signature_and_is_identified() {
    let Some(project) = Project::with("node") else { return };
    let signer = "J(x.filter(([name]) => name != 'X-Amz-Signature').map(E).sort(BOTH))";
    project.node("sigv4/canonical-query", signer, &["--setup", SETUP]).passes();
    let identify = |call| project.run(&["identify", "--node", call, "--setup", SETUP]).stdout;
    assert!(identify(signer).contains("is oauth1/parameter-string, exactly"));
    assert!(identify("J(x.map(E))").contains("is common/form-serialize"));
}
