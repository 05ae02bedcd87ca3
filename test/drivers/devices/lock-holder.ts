import { holdDevice } from '../../../core/drivers/device/device-lock.ts';

// Tries to hold each device that it is sent, and says how that went.
process.on('message', (id) =>
  holdDevice(id, 'Pixel').then(
    () => process.send('held'),
    (error) => process.send(error.message),
  ),
);
process.send('ready');
