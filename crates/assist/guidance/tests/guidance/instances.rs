//! Task graphs drawn as those of PSPLIB are: jobs of 1 to 10 s that each want 1 to 10 of some of four resources.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

/// One of PSPLIB's 48 classes, from 0: three densities of edges, by one to four resources a job, by four tightnesses.
pub fn drawn(count: usize, class: usize, seed: u64) -> Value {
    let (density, resources_a_job) = ([1.5, 1.8, 2.1][class / 16], class / 4 % 4 + 1);
    let strength = [0.2, 0.5, 0.7, 1.0][class % 4];
    let mut random = ChaCha8Rng::seed_from_u64(seed * 48 + class as u64);
    let mut below = |count: usize| random.random_range(0..count as u32) as usize;
    let edges = edges(count, density, &mut below);
    let durations: Vec<usize> = (0..count).map(|_| 1 + below(10)).collect();
    let mut demands = vec![[0; 4]; count];
    for demand in &mut demands {
        while demand.iter().filter(|&&amount| amount > 0).count() < resources_a_job {
            demand[below(4)] = 1 + below(10);
        }
    }
    let mut starts = vec![0; count];
    edges.iter().for_each(|&(before, after)| starts[after] = starts[after].max(starts[before] + durations[before]));
    // From the least with which every job can be done, to the most that starting each at once would use.
    let capacity = |resource: usize| {
        let going = |at: usize| {
            (0..count).filter(|&job| (starts[job]..starts[job] + durations[job]).contains(&at)).collect::<Vec<_>>()
        };
        let peak =
            starts.iter().map(|&at| going(at).iter().map(|&job| demands[job][resource]).sum()).fold(1, usize::max);
        let least = demands.iter().map(|demand| demand[resource]).fold(1, usize::max);
        least + (strength * (peak - least) as f64).round() as usize
    };
    let by_name = |amounts: [usize; 4]| -> Value {
        (1..).zip(amounts).filter(|(_, amount)| *amount > 0).map(|(at, amount)| (format!("r{at}"), amount)).collect()
    };
    let step = |job: usize| json!({ "id": job, "text": format!("job {job}"), "duration_s": durations[job], "uses": by_name(demands[job]) });
    json!({
        "name": format!("{count}_{}_{seed}", class + 1),
        "resources": by_name([0, 1, 2, 3].map(capacity)),
        "steps": (0..count).map(step).collect::<Value>(),
        "edges": edges,
    })
}

/// Sorted, from lower to higher jobs. A tenth of the jobs have no needs, and none has more than three.
fn edges(count: usize, density: f64, below: &mut impl FnMut(usize) -> usize) -> Vec<(usize, usize)> {
    let (mut edges, free) = (Vec::<(usize, usize)>::new(), count.div_ceil(10));
    let mut reaches: Vec<Vec<bool>> = (0..count).map(|job| (0..count).map(|other| other == job).collect()).collect();
    let mut add = |edges: &mut Vec<(usize, usize)>, before: usize, after: usize| {
        let is_full =
            |end: fn(&(usize, usize)) -> usize, job| edges.iter().filter(|edge| end(edge) == job).count() >= 3;
        let implies_another = edges.iter().any(|&(a, b)| reaches[a][before] && reaches[after][b]);
        if reaches[before][after] || implies_another || is_full(|edge| edge.0, before) || is_full(|edge| edge.1, after)
        {
            return;
        }
        let later = reaches[after].clone();
        for row in reaches.iter_mut().filter(|row| row[before]) {
            row.iter_mut().zip(&later).for_each(|(cell, later)| *cell |= later);
        }
        edges.push((before, after));
    };
    for after in free..count {
        while edges.iter().all(|edge| edge.1 != after) {
            add(&mut edges, below(after), after);
        }
    }
    for before in (0..count - free).flat_map(|job| [job; 20]) {
        if edges.iter().all(|edge| edge.0 != before) {
            add(&mut edges, before, before.max(free) + 1 + below(count - before.max(free) - 1));
        }
    }
    for _ in 0..20 * count {
        let after = free + below(count - free);
        if ((edges.len() + 2 * free) as f64) < density * (count + 2) as f64 {
            add(&mut edges, below(after), after);
        }
    }
    edges.sort_unstable();
    edges
}

/// Dishes of five steps for one cook: two by hand, a bake in one of two ovens, a rest, and serving.
pub fn banquet(count: usize) -> Value {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let step = |id: usize| {
        let (uses, seconds) = match id % 5 {
            2 => (json!({ "oven": 1 }), 60..400),
            3 => (json!({}), 30..300),
            _ => (json!({ "person": 1 }), 10..90),
        };
        json!({ "id": id, "text": format!("step {id}"), "duration_s": random.random_range::<u32, _>(seconds), "uses": uses })
    };
    let edges: Vec<_> = (0..count).filter(|id| id % 5 > 0).map(|id| (id - 1, id)).collect();
    json!({ "resources": { "person": 1, "oven": 2 }, "steps": (0..count).map(step).collect::<Value>(), "edges": edges })
}

/// A file of the public data.
pub fn shared(path: &str) -> String {
    std::fs::read_to_string(sightline_public_data::path!(path)).unwrap()
}

/// The shared instances of PSPLIB, each with its name and its proven optimum.
pub fn psplib() -> Vec<(String, Value, f64)> {
    let instance = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        let graph = serde_json::from_str(&shared(&format!("scheduling/{}.json", cells[0]))).unwrap();
        (cells[0].to_owned(), graph, cells[1].parse().unwrap())
    };
    shared("scheduling/optimum.csv").lines().skip(1).map(instance).collect()
}
