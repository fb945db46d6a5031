<?php
spl_autoload_register(fn ($class) => require __DIR__ . '/../src/' . str_replace(['Blog\\', '\\'], ['', '/'], $class) . '.php');

$app = Blog\Kernel::boot();
echo match ($argv[1]) {
    '1' => $app->get('pages')->show('hello-world'),
    '2' => $app->get('pages')->tagLine(1),
    '3' => $app->get('feed')->render(),
    '4' => $app->get('pages')->pageCount(),
    '5' => $app->get('pages')->badge(1),
    '6' => $app->get('pages')->published(1),
};
