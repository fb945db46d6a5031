<?php

spl_autoload_register(fn ($class) => require __DIR__ . "/src/$class.php");

var_dump(match ($argv[1]) {
    'level' => Progress::resume(new Progress()),
    'pick' => (new Bank())->surprise(),
    'score' => (new Session())->finish(),
});
