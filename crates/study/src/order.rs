//! Counterbalanced orders.

/// A balanced Latin square (Williams's design): each of `n` items is in every position, and follows every other
/// item, equally often. That takes `n` orders when `n` is even, and `2n` when it is odd.
pub(crate) fn latin_square(n: usize) -> Vec<Vec<usize>> {
    let first = |place: usize| if place % 2 == 1 { place.div_ceil(2) } else { n - place / 2 };
    let mut orders: Vec<Vec<usize>> = Vec::new();
    for shift in 0..n {
        let order: Vec<usize> = (0..n).map(|place| (first(place) + shift) % n).collect();
        orders.push(order.clone());
        if n % 2 == 1 && n > 1 {
            orders.push(order.into_iter().rev().collect());
        }
    }
    orders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_and_neighbours_are_equally_common() {
        for n in 2..=12 {
            let orders = latin_square(n);
            let times = 1 + n % 2;
            assert_eq!(orders.len(), n * times);
            for (a, b) in (0..n).flat_map(|a| (0..n).map(move |b| (a, b))) {
                assert_eq!(orders.iter().filter(|order| order[b] == a).count(), times);
                let follows = orders.iter().flat_map(|order| order.windows(2)).filter(|pair| *pair == [a, b]).count();
                assert_eq!(follows, if a == b { 0 } else { times });
            }
        }
    }
}
