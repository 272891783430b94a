//! Tells animation on twos from cuts. Both are written as stepped keys.

/// The start and the end of each hold that ends in a step on twos, in order.
///
/// `steps` has the time of each jump, and whether it is small enough to be such a step. `first` is the first key's time.
pub(crate) fn holds(steps: &[(f64, bool)], first: f64) -> Vec<[f64; 2]> {
    let (mut holds, mut earlier) = (Vec::new(), first);
    for run in steps.chunk_by(|a, b| a.1 == b.1) {
        // Three keys make two steps.
        if run[0].1 && run.len() >= 2 {
            let mut lengths: Vec<f64> = run.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
            lengths.sort_by(f64::total_cmp);
            let usual = lengths[lengths.len() / 2];
            for &(time, _) in run {
                holds.push([if time - earlier < 2.0 * usual { earlier } else { time - usual }, time]);
                earlier = time;
            }
        }
        earlier = run[run.len() - 1].0;
    }
    holds
}
