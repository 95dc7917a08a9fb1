//! Warm starts and the precompiled header, against programs built and started the ordinary way.

use std::cell::Cell;

use crate::lab::{Lab, PYTHON, Target, words};

const SMALL_ARRAYS: &str = "n; a[n]; 1 <= n <= 8; -10 <= a <= 10";

pub fn compare(lab: &Lab, trivial: &str) {
    let own = |name: &str| format!("benches/speed/programs/{name}");
    lab.time("javac", &words!["-d", "classes", lab.source(&own("Marbles.java"))]);
    let python = "solutions/other/marbles.py".to_owned();
    let java = words!["/usr/bin/java", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", "classes", "Marbles"];
    let solutions = [
        ("Python", 6.0, 500, words![PYTHON, lab.source(&python)], python),
        ("C++ with iostream", 3.0, 1000, words![lab.compile(&own("marbles.cpp"))], own("marbles.cpp")),
        ("C", 1.5, 1000, words![trivial], own("trivial.c")),
        ("Rust", 1.5, 1000, words![lab.compile("solutions/marbles.rs")], "solutions/marbles.rs".into()),
        ("Java", 8.0, 500, java, own("Marbles.java")),
    ];
    for (language, least, seeds, command, source) in solutions {
        // A slow baseline runs a share of the seeds, and is scaled up.
        let share = if language == "Java" { 10 } else { 1 };
        lab.compare(
            &format!("Warm: marbles, {language}, {seeds} seeds"),
            Target::Faster(least),
            || lab.judge(&words!["stress", "marbles", lab.source(&source), "--seeds", seeds, "-j1"]),
            || {
                lab.floor(&[words!["batch", seeds / share, "marbles"], command.clone()].concat(), 1)
                    * f64::from(share)
            },
        );
    }

    let (generator, brute) = (lab.source(&own("arrays.py")), lab.source("solutions/subarray/brute.py"));
    let (source, binary) = (lab.source(&own("subarray.cpp")), lab.compile(&own("subarray.cpp")));
    let three = words!["three", 100, format!("python:{generator}"), format!("python:{brute}"), binary];
    for (name, least, inputs) in [
        ("Python generator and brute force, C++", 7.0, words!["--generator", generator]),
        ("a spec in place of that generator", 12.0, words!["--spec", SMALL_ARRAYS]),
    ] {
        let stress = [words!["stress", source, "--reference", brute, "-j1"], inputs].concat();
        let name = format!("Warm: {name}, 1000 seeds");
        lab.compare(&name, Target::Faster(least), || lab.judge(&stress), || lab.floor(&three, 1) * 10.0);
    }

    let (text, saves) = (std::fs::read_to_string(&source).unwrap(), Cell::new(0));
    lab.write("saved/1.in", "3\n2 -1 2\n");
    lab.write("saved/1.ans", "3\n");
    let save_and_judge = || {
        lab.write("saved.cpp", &format!("{text}// {}\n", saves.replace(saves.get() + 1)));
        lab.judge(&words!["test", "saved", "saved.cpp"])
    };
    let alone = || lab.time("g++", &words!["-O2", "-std=gnu++20", "saved.cpp"]);
    lab.compare(
        "Save to verdict with bits/stdc++.h, against g++",
        Target::Faster(2.5),
        save_and_judge,
        alone,
    );
}
