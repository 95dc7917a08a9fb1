//! Wrong: takes the number of the face for its distance.

fn line() -> Vec<i32> {
    let text = std::io::stdin().lines().next().unwrap().unwrap();
    text.split(' ').map(|token| token.parse().unwrap()).collect()
}

fn main() {
    let (squares, faces, ends, jumps) = (line()[0], line(), line(), line());
    let (mut at, goal) = (ends[0], ends[1]);
    let after = |to: i32| (1..=squares).contains(&to).then(|| to + jumps[to as usize - 1]);
    let mut moves = [999; 301];
    moves[goal as usize] = 0;
    for from in (0..squares).flat_map(|_| 1..=squares) {
        for to in faces.iter().flat_map(|face| [from - face, from + face]).filter_map(after) {
            moves[from as usize] = moves[from as usize].min(moves[to as usize] + 1);
        }
    }
    while at != goal {
        let step = line()[0];
        let nearer =
            |way| Some((way, after(at + way * step).filter(|&to| moves[to as usize] < moves[at as usize])?));
        let (way, to) = nearer(1).or(nearer(-1)).unwrap_or((0, at));
        println!("{way}");
        at = to;
    }
}
