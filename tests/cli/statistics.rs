//! The design's model in `stats`, and `power`.

use std::fs;

use serde_json::{Value, json};

use crate::Lab;

/// A crossover with uneven orders, two dishes, and one meal that is missing.
const MEALS: &str = "participant,condition,meal,dish,age,value
A,adaptive,1,fish,21,410\nA,static,2,hen,21,392\nB,static,1,fish,34,505\nB,adaptive,2,hen,34,401
C,adaptive,1,hen,27,352\nC,static,2,fish,27,335\nD,static,1,hen,45,470\nD,adaptive,2,fish,45,361
E,adaptive,1,fish,30,444\nE,static,2,hen,30,409\nF,static,2,hen,23,431\nG,adaptive,1,hen,52,398\nG,static,2,fish,52,391\n";

fn lab() -> Lab {
    let lab = Lab::new();
    fs::write(lab.path("meals.csv"), MEALS).unwrap();
    lab
}

fn json(lab: &Lab, command: &str) -> Value {
    serde_json::from_str(&lab.run(&format!("{command} --json"), 0).0).unwrap()
}

#[test]
fn stats_gives_the_design_s_model_first() {
    let lab = lab();
    let command = "stats meals.csv --order meal --adjust dish --covariate age --contrast static=1,adaptive=-1 \
     --equivalence -60,60";
    let found = json(&lab, command);
    assert_eq!(found["model"]["formula"], "value ~ condition + period + dish + age + (1 | participant)");
    let pair = &found["model"]["contrasts"][0];
    assert_eq!(
        json!([pair["a"], pair["b"], found["model"]["participants"], found["participants"]]),
        json!(["adaptive", "static", 7, 6])
    );
    // From lmerTest and emmeans.
    let expected = [
        ("/effects/0/f", 95.5406),
        ("/effects/0/df2", 3.012383),
        ("/effects/1/p", 0.00076944),
        ("/effects/2/f", 0.82396),
        ("/means/0/estimate", 388.919),
        ("/contrasts/0/estimate", -43.7533),
        ("/contrasts/0/se", 4.476277),
        ("/contrasts/0/p", 0.00223643),
        ("/contrasts/0/ci/0", -57.96575),
        ("/planned/0/estimate", 43.7533),
        ("/planned/0/equivalence/p", 0.01788105),
    ];
    for (field, value) in expected {
        assert!((found["model"].pointer(field).and_then(Value::as_f64).unwrap() / value - 1.0).abs() < 1e-3, "{field}");
    }
    let text = lab.run(command, 0).0;
    let places = ["A linear mixed model", "An equivalence test", "A paired t test"].map(|it| text.find(it).unwrap());
    assert!(places.is_sorted(), "{text}");

    assert!(lab.run("stats meals.csv --contrast static=1,rigid=-1", 1).1.contains("`rigid` is no condition"));
    assert!(lab.run("stats meals.csv --equivalence 2,5", 2).1.contains("a point before any decimals"));
    let alone = json(&lab, "stats meals.csv --where participant=A");
    assert!(alone["model"].is_null() && alone["no_model_because"].as_str().unwrap().contains("too few"));
}

#[test]
fn power_counts_participants_and_whole_groups() {
    let lab = lab();
    let counts = |command: &str| {
        let found = json(&lab, command);
        json!([found["needed"], found["balanced"]])
    };
    // From SciPy's noncentral t, with two degrees of freedom less for the period and the menu. Between groups, R's
    // power.t.test gives 25.5 in each.
    assert_eq!(counts("power cooking --effect 0.8"), json!([15, 16]));
    assert_eq!(counts("power cooking --effect 0.5 --power 0.9"), json!([45, 48]));
    assert_eq!(counts("power cooking --effect 1.2"), json!([9, 12]));
    let study = "format = \"study/1\"\ntitle = \"Groups\"\ntask = \"cooking\"\nscene = \"kitchen\"\n\
        between = { guidance = [\"adaptive\", \"static\"] }\n[[blocks]]\nname = \"meal\"\nsettings = { menu = \"menu-fish\" }\n";
    fs::write(lab.path("groups.toml"), study).unwrap();
    assert_eq!(counts("power groups.toml --effect 0.8"), json!([52, 52]));
    assert!(lab.run("power cooking --effect 0.8", 0).0.contains("it needs 15 participants"));
    for wrong in ["power cooking", "power cooking --effect 0", "power cooking --effect 1 --power 80"] {
        lab.run(wrong, 2);
    }

    // The six complete pairs differ by 22.7 s with an SD of 65.6 s, which takes 38 pairs at a difference of 31 s.
    fs::write(lab.path("pairs.csv"), MEALS.replace("F,static,2,hen,23,431\n", "")).unwrap();
    let pairs = json(&lab, "stats pairs.csv");
    let found = json(&lab, "power cooking --from pairs.csv");
    assert!(
        (found["effect"].as_f64().unwrap() + pairs["pairs"][0]["paired_t"]["cohen_dz"].as_f64().unwrap()).abs() < 1e-6
    );
    assert_eq!(counts("power cooking --from pairs.csv --difference 31"), json!([38, 40]));
    assert!(lab.run("power groups.toml --from pairs.csv", 1).1.contains("does not carry over"));
    let simulated = MEALS.replace('\n', ",true\n").replacen("true", "simulated", 1);
    fs::write(lab.path("pilot.csv"), simulated).unwrap();
    assert!(lab.run("power cooking --from pilot.csv", 1).1.contains("simulated participants"));
}
