import java.util.Scanner;

public class Bank {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int saldo = 100;
        while (true) {
            System.out.println("1. Visa saldo\n2. Uttag\n3. Insättning\n0. Avsluta");
            String val = in.nextLine().trim();
            if (val.equals("0")) return;
            if (val.equals("1")) {
                System.out.println("Du har " + saldo + ",00 kr");
            } else if (val.equals("2") || val.equals("3")) {
                System.out.print("Belopp: ");
                int belopp = Integer.parseInt(in.nextLine().trim());
                if (belopp <= 0 || (val.equals("2") && belopp > saldo)) {
                    System.out.println("Det går inte.");
                } else {
                    saldo += val.equals("2") ? -belopp : belopp;
                    System.out.println("Klart.");
                }
            } else {
                System.out.println("Okänt val.");
            }
            System.out.print("Tryck på retur för att fortsätta.");
            in.nextLine();
        }
    }
}
