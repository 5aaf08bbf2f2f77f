//! Races the codec against other crates and prints Markdown tables.
//!
//! `cargo bench -p pct-codec [--features bench-ada] [-- TEXT]` runs the rows whose name has TEXT in it.

mod entrants;
mod inputs;
mod race;

use inputs::{KINDS, Kind, SIZES};
use race::Outcome;

/// A name, and how to measure it.
type Row = (String, Box<dyn Fn() -> Outcome>);
type Rows = Vec<Row>;
type Table = (&'static str, fn() -> Rows);

const TABLES: [Table; 5] = [
    ("Encoding and decoding bytes", || {
        let mut rows = grid("encode", str::to_owned, entrants::encode);
        rows.extend(grid("decode", encoded, entrants::decode));
        rows
    }),
    ("Strict decoding to text", || grid("strict", encoded, entrants::decode_strict_text)),
    ("Lossy decoding to text", lossy_rows),
    ("Forms", form_rows),
    ("A set of your own", || grid("own set", str::to_owned, entrants::encode_with_own_set)),
];

fn main() {
    let wanted = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    println!("MB/s of input. SIMD level: {:?}.", fearless_simd::Level::try_detect());
    for (title, rows) in TABLES {
        let mut rows = rows();
        rows.retain(|(name, _)| name.contains(&wanted));
        if !rows.is_empty() {
            print_table(title, &rows);
        }
    }
}

fn row(name: String, measure: impl Fn() -> Outcome + 'static) -> Row {
    (name, Box::new(measure))
}

fn encoded(text: &str) -> String {
    pct_codec::encode(text, &pct_codec::sets::UNRESERVED).as_ref().to_owned()
}

/// Encodes with each `e` as a Latin-1 `é`, the usual way for input not to be UTF-8.
fn encoded_as_latin1(text: &str) -> String {
    text.split('e').map(encoded).collect::<Vec<_>>().join("%E9")
}

fn prepared(kind: Kind, mean_len: usize, prepare: fn(&str) -> String) -> Vec<String> {
    inputs::texts(kind, mean_len).iter().map(|text| prepare(text)).collect()
}

fn grid(verb: &str, prepare: fn(&str) -> String, race: fn(&[String]) -> Outcome) -> Rows {
    let cells = SIZES.into_iter().flat_map(|size| KINDS.map(|kind| (size, kind)));
    cells
        .map(|((len, size), (kind, name))| {
            row(format!("{verb} {size} {name}"), move || race(&prepared(kind, len, prepare)))
        })
        .collect()
}

fn lossy_rows() -> Rows {
    let mut rows = grid("lossy", encoded, entrants::decode_lossy_text);
    for (len, size) in SIZES {
        let measure = move || entrants::decode_lossy_text(&prepared(Kind::Prose, len, encoded_as_latin1));
        rows.push(row(format!("lossy {size} prose in Latin-1"), measure));
    }
    rows
}

fn form_rows() -> Rows {
    const CLEAN: (&[Kind], &str) = (&[Kind::Clean], "clean");
    const MIXED: (&[Kind], &str) = (&[Kind::Clean, Kind::Clean, Kind::Prose, Kind::Json, Kind::Cjk], "mixed");
    let rows = |verb, race: fn(&[inputs::Form]) -> Outcome| {
        [(4, CLEAN, 8), (4, MIXED, 16), (40, MIXED, 16), (4, MIXED, 256)].map(
            |(pairs, (kinds, name), len)| {
                row(format!("{verb} {pairs} pairs, {name} {len} B values"), move || {
                    race(&inputs::forms(pairs, kinds, len))
                })
            },
        )
    };
    [rows("parse", entrants::parse_form), rows("serialize", entrants::serialize_form)]
        .into_iter()
        .flatten()
        .collect()
}

fn print_table(title: &str, rows: &[Row]) {
    println!("\n### {title}\n");
    println!("| Input | pct-codec | Fastest peer | Its speed | Ratio | memcpy |");
    println!("| --- | ---: | --- | ---: | ---: | ---: |");
    let mut log_sum = 0.0;
    for (name, measure) in rows {
        let Outcome { ours, peer, peer_name, memcpy } = measure();
        let ratio = ours / peer;
        println!("| {name} | {ours:.0} | {peer_name} | {peer:.0} | {ratio:.1} | {memcpy:.0} |");
        log_sum += ratio.ln();
    }
    println!("| **Geometric mean** | | | | **{:.1}** | |", (log_sum / rows.len() as f64).exp());
}
