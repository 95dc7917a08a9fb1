import java.util.Scanner;

/** The least that a correct solution to marbles can do. */
public final class Marbles {
    private Marbles() {}

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int players = in.nextInt();
        System.out.println((in.nextInt() - 1) % players + 1);
    }
}
