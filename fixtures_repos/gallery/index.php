<?php

spl_autoload_register(fn ($class) => require __DIR__ . '/app/' . substr($class, 4) . '.php');
$config = require __DIR__ . '/config.php';

print_r(match ($argv[1]) {
    'thumb' => (new App\Thumbnails())->plan(App\Uploads::describe('a.jpg', 800, 600)),
    'album' => (new App\Albums([(object) ['public' => false], (object) ['public' => true]]))->cover(),
    'date' => App\Exif::caption(['DateTimeOriginal' => '2024:08:01 10:00:00']),
    'query' => App\Query::recent(),
    'disk' => App\Storage::root($config),
});
