//! Wrong: keeps a guess that was too low in the range, so it never tries 1000.

fn main() {
    let (mut low, mut high) = (1, 1000);
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match std::io::stdin().lines().next().unwrap().unwrap().as_str() {
            "higher" => low = guess,
            "lower" => high = guess - 1,
            _ => return,
        }
    }
}
