import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Arrays;

/** Sugoroku: move only to squares that are fewer moves from the goal. */
public final class Sugoroku {
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    private Sugoroku() {}

    private static int[] line() throws IOException {
        String[] tokens = INPUT.readLine().split(" ");
        int[] numbers = new int[tokens.length];
        for (int i = 0; i < tokens.length; i++) numbers[i] = Integer.parseInt(tokens[i]);
        return numbers;
    }

    /** Where a move that lands here ends, or 0 if it is off the board. */
    private static int after(int landed, int[] instructions) {
        return landed >= 1 && landed <= instructions.length ? landed + instructions[landed - 1] : 0;
    }

    public static void main(String[] args) throws IOException {
        int squares = line()[0];
        int[] faces = line(), ends = line(), instructions = line();
        int[] moves = new int[squares + 1];
        Arrays.fill(moves, squares);
        moves[ends[1]] = 0;
        for (int round = 0; moves[ends[0]] == squares; round++) {
            for (int square = 1; square <= squares; square++) {
                for (int distance : faces) {
                    int nearest = Math.min(moves[after(square - distance, instructions)], moves[after(square + distance, instructions)]);
                    if (nearest == round) moves[square] = Math.min(moves[square], round + 1);
                }
            }
        }
        for (int square = ends[0]; square != ends[1]; ) {
            int distance = faces[line()[0] - 1];
            int left = after(square - distance, instructions), right = after(square + distance, instructions);
            int direction = moves[left] < moves[square] ? -1 : moves[right] < moves[square] ? 1 : 0;
            if (direction != 0) square = direction < 0 ? left : right;
            System.out.println(direction);
            System.out.flush();
        }
    }
}
