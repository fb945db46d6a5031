<?php

namespace App;

final class Storage
{
    public static function root(array $config): string
    {
        switch ($config['disk']) {
            case 'local':
                return '/var/photos';
            case 's3':
                return 's3://photos';
        }
        throw new \InvalidArgumentException('Unsupported storage driver');
    }
}
