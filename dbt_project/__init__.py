"""The dbt project, a package only so that it installs with the code."""
