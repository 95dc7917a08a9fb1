//! Wrong: searches without marking squares as seen, so its queue explodes.

fn line() -> Vec<i32> {
    let text = std::io::stdin().lines().next().unwrap().unwrap();
    text.split(' ').map(|token| token.parse().unwrap()).collect()
}

fn main() {
    let (squares, faces, ends, jumps) = (line()[0], line(), line(), line());
    let (mut at, goal) = (ends[0], ends[1]);
    let after = |to: i32| (1..=squares).contains(&to).then(|| to + jumps[to as usize - 1]);
    let mut moves = [999; 301];
    let mut queue = std::collections::VecDeque::from([(goal, 0)]);
    let edges: Vec<_> = (1..=squares)
        .flat_map(|from| faces.iter().flat_map(move |face| [(from, from - face), (from, from + face)]))
        .collect();
    let sources = |to| edges.iter().filter(|edge| after(edge.1) == Some(to)).map(|edge| edge.0).collect();
    let sources: Vec<Vec<i32>> = (0..=squares).map(sources).collect();
    while let Some((to, count)) = queue.pop_front().filter(|_| moves[at as usize] == 999) {
        moves[to as usize] = moves[to as usize].min(count);
        queue.extend(sources[to as usize].iter().map(|&from| (from, count + 1)));
    }
    while at != goal {
        let step = faces[line()[0] as usize - 1];
        let nearer =
            |way| Some((way, after(at + way * step).filter(|&to| moves[to as usize] < moves[at as usize])?));
        let (way, to) = nearer(1).or(nearer(-1)).unwrap_or((0, at));
        println!("{way}");
        at = to;
    }
}
