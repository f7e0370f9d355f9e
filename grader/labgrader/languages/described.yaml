# The bundled languages that are only data. A lab's `languages` take the same keys.
haskell:
  suffixes: [.hs]
  build: [ghc, -v0, -O1, -w, -fdiagnostics-color=never, -fno-diagnostics-show-caret,
          -o, program, "{source}"]
  run: ["{app}/program"]
  sparse: yes
  call:
    flags: [-O0, -main-is, labgraderMain]
    files:
      # The calls stand in the student's own module, so they see just what it sees, as in GHCi.
      LabgraderCalls.hs: |
        {% set margin = text | matches("^([ \\t]*)(?:import\\b|[a-z]\\w*[ \\t]*::)") | min | default("") %}
        {% for pragma in text | matches("^\\{-#\\s*LANGUAGE[^#]*#-\\}") %}
        {{ pragma }}
        {% endfor %}
        {-# LANGUAGE ExtendedDefaultRules #-}
        module Main where
        {{ margin }}import qualified LabgraderReports
        {{ margin }}{-# LINE 1 "{{ source }}" #-}
        {{ text | without("^\\{-#\\s*(LANGUAGE|OPTIONS)[^#]*#-\\}")
                | without("^[ \\t]*module\\s+[A-Z][\\w.']*\\s*(\\([\\s\\S]*?\\))?\\s*where\\b") }}
        {{ margin }}{-# LINE {{ next_line }} "LabgraderCalls.hs" #-}
        {% filter indent(margin, first=true) %}
        labgraderMain = LabgraderReports.run "{{ mark }}" [{{ scripts | join(", ", "name") }}]
        {% for script in scripts %}
        {{ script.name }} :: LabgraderReports.Script
        {{ script.name }} labgrader = do
        {% for step in script.steps %}
          {{ step.before | indent(2) }}
        {% if step.raises %}
          LabgraderReports.mayRaise labgrader (
            {{ step.last | indent(4) }}
            )
        {% elif step.reads %}
          LabgraderReports.value labgrader (
            {{ step.last | indent(4) }}
            )
        {% else %}
          {{ step.last | indent(2) }}
          LabgraderReports.returned labgrader
        {% endif %}
        {% endfor %}
        {% endfor %}
        {% endfilter %}
      LabgraderReports.hs: |
        {-# LANGUAGE FlexibleInstances, UndecidableInstances #-}
        module LabgraderReports (Script, run, value, mayRaise, returned) where
        import Control.Exception
        import Data.Typeable (typeOf)
        import System.Environment (getArgs)
        import System.IO
        import Text.Printf (printf)

        type Script = String -> IO ()

        class Shown a where shown :: a -> IO String
        instance {-# INCOHERENT #-} Show a => Shown a where shown = return . show
        instance Show a => Shown (IO a) where shown = fmap show

        run :: String -> [Script] -> IO ()
        run mark scripts = do
          number : _ <- getArgs
          hSetBuffering stdout LineBuffering
          (scripts !! read number) mark `catch` raised mark "failed"
          report mark "ended" ""

        value, mayRaise :: Shown a => String -> a -> IO ()
        value mark it = shown it >>= report mark "value" . plain >> returned mark
        mayRaise mark it = value mark it `catch` raised mark "raised"

        returned :: String -> IO ()
        returned mark = report mark "returned" ""

        raised :: String -> String -> SomeException -> IO ()
        raised mark word (SomeException error) =
          report mark word (show (typeOf error) ++ ": " ++ unwords (words (show error)))

        report :: String -> String -> String -> IO ()
        report mark word text = do
          evaluate (length text)
          putStrLn ("\n" ++ mark ++ " " ++ word ++ " " ++ text)

        -- `show` writes \229 in decimal, which would be read as octal.
        plain :: String -> String
        plain "" = ""
        plain text@(sign : rest)
          | sign == '"', [(string, after)] <- reads text = quoted sign string ++ plain after
          | sign == '\'', [(char, after)] <- reads text = quoted sign [char] ++ plain after
          | otherwise = if sign == '\n' then ' ' : plain rest else sign : plain rest
          where
            quoted :: Char -> String -> String
            quoted quote string = quote : concatMap (escaped quote) string ++ [quote]
            escaped quote char
              | char < ' ' || char == quote || char == '\\' = printf "\\x%02x" (fromEnum char)
              | otherwise = [char]
