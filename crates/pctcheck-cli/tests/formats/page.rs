use serde_json::{Value, json};

use super::browser::Browser;
use crate::support::{ESCAPES_TILDE, LEAVES_MARKS, MARKUP, Project, need};

fn markup_stays_text(browser: &mut Browser, html: &str) {
    browser.open(html, "");
    assert_eq!(browser.evaluate("document.querySelectorAll('img, script, [onerror]').length"), 1);
    assert_eq!(browser.evaluate("all('.card b')[0].textContent"), MARKUP);
    assert_eq!(browser.evaluate("all('.matrix a')[0].title.split(': 1')[0]"), MARKUP);
    for place in [".example", ".trips td", ".characters td", ".decoders td", "#not-run pre"] {
        let shows = format!("all('{place}').some(it => it.textContent.includes('<img src=x'))");
        assert_eq!(browser.evaluate(&shows), true, "{place}");
    }
    let dangling =
        "all('a[href^=\"#\"]').filter(it => !document.getElementById(it.hash.slice(1))).map(it => it.href)";
    assert_eq!(browser.evaluate(dangling), json!([]));
}

fn fits_a_phone_in_light_and_dark(browser: &mut Browser, html: &str) {
    let phone = json!({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    browser.open(html, "");
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= 360"), true);
    let [light, dark] = ["light", "dark"].map(|scheme| {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.call("Emulation.setEmulatedMedia", features);
        browser
            .evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
            .as_u64()
            .unwrap()
    });
    assert!(light > 200 && dark < 50, "{light}, {dark}");
}

/// The subjects that the list and the matrix show under these filters.
fn filtered(browser: &mut Browser, [language, level, text]: [&str; 3]) -> Value {
    browser.evaluate(&format!(
        "{{ const form = document.forms[0];
            [form.language.value, form.level.value, form.text.value] = ['{language}', '{level}', '{text}'];
            form.dispatchEvent(new Event('input'));
            return [all('.card .about b'), all('.matrix tbody b')].map(it => it.map(it => it.textContent).join()) }}"
    ))
}

fn filters_narrow_the_list_and_the_matrix(browser: &mut Browser, html: &str) {
    browser.open(html, "");
    assert_eq!(filtered(browser, ["python", "", ""]), json!(["python/quote", "python"]));
    assert_eq!(filtered(browser, ["node", "should", ""]), json!(["tilde", "tilde"]));
    assert_eq!(filtered(browser, ["node", "", "UNRESERVED %21"]), json!(["marks", "marks"]));
    assert_eq!(filtered(browser, ["", "any", "javascript"]), json!(["marks,tilde", "marks,tilde"]));
    assert_eq!(browser.evaluate("location.search"), "?level=any&text=javascript");
    assert_eq!(filtered(browser, ["", "", "urllib"]), json!(["python/quote", "python"]));
    assert_eq!(filtered(browser, ["", "", "no such words"]), json!(["", ""]));
    assert_eq!(browser.evaluate("all('#nothing').length"), 1);
    assert_eq!(filtered(browser, ["", "", ""]), json!(["marks,tilde,python/quote", "marks,tilde,python"]));
}

fn the_address_chooses_a_trip_and_a_search_hides_none(browser: &mut Browser, html: &str) {
    browser.open(html, "?text=quote_plus&encoder=python/quote_plus&decoder=python/unquote");
    let answer = "✕ No: \" \" is encoded as + and comes back as +.";
    assert_eq!(browser.evaluate("all('#trip')[0].textContent"), answer);
    assert_eq!(browser.evaluate("all('.trips .corrupted:not(.beside)').length"), 1);
    assert_eq!(
        browser.evaluate("all('.card b').map(it => it.textContent).join()"),
        "python/quote_plus,python/unquote_plus"
    );
}

fn one_function_opens_on_its_finding(browser: &mut Browser, html: &str) {
    browser.open(html, "");
    assert_eq!(browser.evaluate("document.title"), "Percent-encoding in marks");
    assert_eq!(browser.evaluate("all('.example')[0].getBoundingClientRect().bottom < innerHeight"), true);
    assert_eq!(browser.evaluate("all('#filters, .matrix').length"), 0);
    assert_eq!(browser.evaluate("all('h3 code')[0].textContent"), "! ' ( ) *");
    assert_eq!(
        browser.evaluate("all('h3 small a')[0].href"),
        "https://www.rfc-editor.org/rfc/rfc3986#section-2.3"
    );
    let copied = "(all('.card button')[0].click(), String(getSelection()))";
    assert!(browser.evaluate(copied).as_str().unwrap().starts_with("pctcheck check marks"));
}

const TARGET_IN_VIEW: &str = "all(':target').some(it => it.getBoundingClientRect().top >= 0 && it.getBoundingClientRect().top < innerHeight)";

fn the_keyboard_opens_a_cell(browser: &mut Browser, html: &str) {
    browser.open(html, "");
    let reached = (0..30).any(|_| {
        browser.press("Tab", 9);
        browser.evaluate("document.activeElement.matches('.matrix a')") == true
    });
    assert!(reached);
    browser.evaluate("void (window.moved = new Promise(done => addEventListener('hashchange', done)))");
    browser.press("Enter", 13);
    assert_eq!(browser.evaluate(&format!("moved.then(() => {TARGET_IN_VIEW})")), true);
    let text = browser.evaluate("all(':target')[0].innerText");
    for part in ["%21", "RFC 3986 §2.3", "Hint:", "pctcheck check marks"] {
        assert!(text.as_str().unwrap().contains(part), "{part} is not in {text}");
    }
}

fn a_findings_link_works_with_and_without_scripts(browser: &mut Browser, html: &str) {
    browser.open(html, "");
    let link = browser.evaluate("[...document.querySelectorAll('.headline')].at(-1).hash");
    for scripts in [true, false] {
        browser.call("Emulation.setScriptExecutionDisabled", json!({"value": !scripts}));
        browser.open(html, link.as_str().unwrap());
        assert_eq!(browser.evaluate(TARGET_IN_VIEW), true, "scripts: {scripts}");
        assert_eq!(browser.evaluate("all('#filters').length"), u8::from(scripts));
        let name = "document.querySelector('.card:has(:target) b').getBoundingClientRect().top >= 0";
        assert_eq!(browser.evaluate(name), true);
    }
}

/// One test, because a browser takes longer to start than all of these steps.
#[test]
fn the_page_works_in_a_browser() {
    let (Some(markup), Some(plain), Some(_)) =
        (Project::with_markup(), Project::of(&[LEAVES_MARKS, ESCAPES_TILDE]), need("python3"))
    else {
        return;
    };
    let Some(mut browser) = Browser::start() else { return };
    let markup = markup.check("html", &[]).stdout;
    let alone = plain.check("html", &["marks"]).stdout;
    let forms = plain.check("html", &["python/quote_plus", "python/unquote_plus", "python/unquote"]).stdout;
    // A survey starts with its cards closed.
    let plain = plain.check("html", &["marks", "tilde", "python/quote"]).stdout.replace(" open>", ">");

    markup_stays_text(&mut browser, &markup);
    fits_a_phone_in_light_and_dark(&mut browser, &markup);
    filters_narrow_the_list_and_the_matrix(&mut browser, &plain);
    the_address_chooses_a_trip_and_a_search_hides_none(&mut browser, &forms);
    one_function_opens_on_its_finding(&mut browser, &alone);
    the_keyboard_opens_a_cell(&mut browser, &plain);
    a_findings_link_works_with_and_without_scripts(&mut browser, &plain);
    assert_eq!(browser.complaints(), [&Value::Null; 0]);

    browser.call("Emulation.setScriptExecutionDisabled", json!({"value": false}));
    browser.open(&plain.replace("</main>", "</main><script>document.title = 'foreign'</script>"), "");
    assert_ne!(browser.evaluate("document.title"), "foreign", "the policy admits no other script");
}

/// The text of each cell in the rows of the interoperability table.
fn trips(html: &str) -> Vec<String> {
    let table = html.split(r#"class="trips""#).nth(1).unwrap().split("</table>").next().unwrap();
    let cells = table.split("<tbody>").nth(1).unwrap().lines().filter(|line| line.starts_with("<td"));
    cells.map(|cell| cell.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect()).collect()
}

#[test]
fn a_lone_encoder_meets_the_reference_decoders() {
    let form = ("form", "whatwg/form-encode", "new URLSearchParams({k: x}).toString().slice(2)");
    let Some(project) = Project::of(&[form]) else { return };
    assert_eq!(trips(&project.check("html", &[]).stdout), ["✕ &quot; &quot; → + → +", "✓ survives"]);
}

#[test]
fn a_decoder_that_dies_shows_where() {
    let dies =
        ("dies", "ecma/decodeURIComponent", "x.includes('%23') ? process.exit(3) : decodeURIComponent(x)");
    let Some(project) = Project::of(&[LEAVES_MARKS, dies]) else { return };
    assert_eq!(trips(&project.check("html", &[]).stdout), ["✕ # → %23 → fault: crash"]);
}

#[test]
fn an_encoder_that_keeps_dying_is_asked_no_more() {
    let dies = (
        "dies",
        "ecma/encodeURIComponent",
        "/[\\0-\\x1f]/.test(x) ? process.exit(3) : encodeURIComponent(x)",
    );
    let Some(project) = Project::of(&[dies]) else { return };
    let html = project.check("html", &[]).stdout;
    for cell in ["~: kept", "\\x00 \\x01 \\x02: fault: crash", "\\x03-\\x1F: unasked"] {
        assert!(html.contains(&format!("title=\"{cell}\"")), "{cell}");
    }
}
