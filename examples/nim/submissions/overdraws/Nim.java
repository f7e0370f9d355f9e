import java.util.Random;
import java.util.Scanner;

public class Nim {
    static int heap = 12;

    static boolean take(String who, int count) {
        heap -= count;
        System.out.println(who + " took " + count + (count == 1 ? " stone." : " stones."));
        System.out.println(heap == 1 ? "There is 1 left." : "There are " + heap + " left.");
        if (heap <= 0) System.out.println(who + " won!");
        return heap <= 0;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Random dice = new Random();
        while (true) {
            System.out.print("Take 1-3: ");
            int count = in.nextInt();
            while (count < 1 || count > Math.min(3, heap)) {
                System.out.print("That will not do. Another number: ");
                count = in.nextInt();
            }
            if (take("You", count) || take("The computer", 1 + dice.nextInt(3))) return;
        }
    }
}
