//! Wrong: takes the better move even when staying is better still.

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
        let step = faces[line()[0] as usize - 1];
        let legal = [1, -1].into_iter().filter_map(|way| Some((way, after(at + way * step)?)));
        let (way, to) = legal.min_by_key(|&(_, to)| moves[to as usize]).unwrap_or((0, at));
        println!("{way}");
        at = to;
    }
}
